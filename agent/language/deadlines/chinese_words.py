"""The Chinese vocabulary of dates, in Simplified characters."""

from agent.language.deadlines.days import Part, Unit

DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"〇": 0, "两": 2}
WEEKDAYS = {name: day for names in ("一二三四五六日", "1234567") for day, name in enumerate(names)} | {"天": 6}

DAYS_AHEAD = {
    **dict.fromkeys(["今天", "今日", "今儿", "今晚", "今早", "今夜", "本日"], 0),
    **dict.fromkeys(["明天", "明日", "明儿", "明早", "明晚", "听日"], 1),
    **dict.fromkeys(["后天", "后日", "明后天", "明后两天"], 2),
    "今明两天": 1,
    "大后天": 3,
    "大大后天": 4,
    **dict.fromkeys(["昨天", "昨日", "昨晚"], -1),
}
PERIODS_AHEAD = {"这": 0, "本": 0, "今": 0, "下": 1, "下下": 2, "上": -1, "上上": -2}
YEARS_AHEAD = {"今年": 0, "本年": 0, "明年": 1, "后年": 2, "去年": -1, "前年": -2}

UNITS: dict[str, Unit] = {
    "分钟": "minute",
    **dict.fromkeys(["小时", "钟头"], "hour"),
    **dict.fromkeys(["天", "日"], "day"),
    **dict.fromkeys(["工作日", "工作天"], "workday"),
    **dict.fromkeys(["周", "星期", "礼拜"], "week"),
    "月": "month",
    **dict.fromkeys(["季", "季度"], "quarter"),
    "年": "year",
}

PARTS: dict[str, Part] = {
    **dict.fromkeys(["初", "头", "上旬"], "early"),
    **dict.fromkeys(["中", "中旬"], "middle"),
    **dict.fromkeys(["下旬", "底", "末", "尾", "内", "之内", "以内", "最后一天"], "end"),
}

TIMES_OF_DAY = ["一早", "早上", "早晨", "上午", "中午", "下午", "傍晚", "晚上", "下班", "上班"]

# As for English: words that lead a deadline, that show a doubtful date to be one, and that show it not to be.
LEADS = ["最晚", "最迟", "截止", "截止到", "截至", "不晚于", "赶在"]
CUES = ["改到", "延到", "推到", "挪到", "改成", "改为", "改", "定在", "那就", "交期", "期限", "截止日", "截止日期"]
NOT_AFTER = ["每", "每个", "每逢", "自从", "每月", "每个月", "每年"]

# After 号, these show that it numbers a thing: 3号楼, 2号线.
NUMBERED_THINGS = [
    *"楼线机门店房桌位床车厅馆柜仓库栋座炉窗口棚井塔箱池泵罐键码字",
    *("电池", "会议室", "教室", "产线", "工位", "设备", "模具", "样品", "方案", "选手", "电梯", "地块", "员工", "螺丝"),
]
