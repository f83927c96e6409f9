"""Invented chats, made from a seed."""

from agent.language.script import in_script

NAMES = {
    "en": ["Priya Nair", "Tom Becker", "Ana Ruiz", "Wei Chen", "Noor Haddad", "Olu Adeyemi", "Sam", "Ingrid Holm"],
    "zh": ["陈伟", "林小雨", "王芳", "张建国", "刘洋", "赵敏", "黄志强", "周婷"],
}
FRAMES = {
    "en": ["I'll {} by {}", "Can you {} before {}?", "We still need to {}, ideally on {}", "Sure, I can {} on {}"],
    "zh": ["我{1}前{0}", "麻烦你{1}之前{0}，可以吗？", "我们还需要{0}，最好在{1}完成", "好的，{1}我来{0}"],
}
WORK = {
    "en": [
        "send the revised budget to finance",
        "book a room for 40 people",
        "review the Q3 supplier contract",
        "fix the login bug on Android",
        "order 250 printed badges",
        "update the pricing page",
        "call the caterer about the menu",
        "renew the insurance for both vans",
        "draft the quarterly newsletter",
        "pay invoice 7731",
    ],
    "zh": [
        "把修改后的预算发给财务",
        "预订一间40人的会议室",
        "审核供应商的合同",
        "修复Android登录的问题",
        "订购250个胸牌",
        "更新价格页面",
        "联系餐厅确认菜单",
        "给两辆货车续保",
        "整理客户反馈并写成报告",
        "把PPT发到群里",
    ],
}
DAYS = {
    "en": ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "March 12", "the 28th"],
    "zh": ["周一", "下周二", "周三", "明天下午", "周五", "3月12日", "月底"],
}


def invent_chat(dice, language, with_own):
    """Five (name, text) pairs; with `with_own`, some are the phone's owner's and have no name."""
    key = language[:2]
    people = [in_script(name, language) for name in dice.sample(NAMES[key], 3)]
    speakers = [people[0], *dice.choices(people + [None, None] * with_own, k=4)]
    texts = [dice.choice(FRAMES[key]).format(work, dice.choice(DAYS[key])) for work in dice.sample(WORK[key], 5)]
    return [(name, in_script(text, language)) for name, text in zip(speakers, texts, strict=True)]
