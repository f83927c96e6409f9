"""The holidays that a deadline may name, and how each one's day is found."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Holiday:
    day: tuple[int, int] | str  # a month and day, or a name in the `holidays` library
    home: str | None = None  # the country to ask when the team's own does not keep it
    days_later: int = 0
    is_chinese: bool = False  # elsewhere the same name means another day, or no days off


def _chinese(day: tuple[int, int] | str, days_later: int = 0) -> Holiday:
    return Holiday(day, "CN", days_later, is_chinese=True)


CHRISTMAS = Holiday((12, 25))
SPRING_FESTIVAL = _chinese("Chinese New Year (Spring Festival)")
_NEW_YEAR = Holiday((1, 1))
_EASTER = Holiday("Good Friday", "GB", 2)  # few countries list the Sunday, and Orthodox ones keep another
_THANKSGIVING = Holiday("Thanksgiving Day", "US")
_TOMB_SWEEPING = _chinese("Tomb-Sweeping Day")
_DRAGON_BOAT = _chinese("Dragon Boat Festival")
_MID_AUTUMN = _chinese("Mid-Autumn Festival")

ENGLISH = {
    **dict.fromkeys(["christmas", "christmas day", "xmas"], CHRISTMAS),
    "christmas eve": Holiday((12, 24)),
    "boxing day": Holiday((12, 26)),
    **dict.fromkeys(["new year", "new year's", "new years", "new year's day"], _NEW_YEAR),
    "new year's eve": Holiday((12, 31)),
    "halloween": Holiday((10, 31)),
    "valentine's day": Holiday((2, 14)),
    "may day": Holiday("May Day", "FI"),
    **dict.fromkeys(["easter", "easter sunday"], _EASTER),
    "good friday": Holiday("Good Friday", "GB"),
    "easter monday": Holiday("Good Friday", "GB", 3),
    **dict.fromkeys(["thanksgiving", "thanksgiving day"], _THANKSGIVING),
    "memorial day": Holiday("Memorial Day", "US"),
    "juneteenth": Holiday((6, 19)),
    "independence day": Holiday("Independence Day", "US"),
    **dict.fromkeys(["labor day", "labour day"], Holiday("Labor Day", "US")),
    "national day": Holiday("National Day", "CN"),
    **dict.fromkeys(["diwali", "deepavali"], Holiday("Diwali", "SG")),
    "eid al-fitr": Holiday("Eid al-Fitr", "SG"),
    "eid al-adha": Holiday("Eid al-Adha", "SG"),
    **dict.fromkeys(["chinese new year", "lunar new year", "spring festival", "cny"], SPRING_FESTIVAL),
    **dict.fromkeys(["qingming", "tomb-sweeping day"], _TOMB_SWEEPING),
    "dragon boat festival": _DRAGON_BOAT,
    **dict.fromkeys(["mid-autumn", "mid-autumn festival"], _MID_AUTUMN),
}

# In Simplified characters, and without 节.
CHINESE = {
    "元旦": _NEW_YEAR,
    **dict.fromkeys(["春节", "过年", "农历年", "农历新年", "大年初一"], SPRING_FESTIVAL),
    "除夕": _chinese(SPRING_FESTIVAL.day, -1),
    "元宵": _chinese(SPRING_FESTIVAL.day, 14),
    "清明": _TOMB_SWEEPING,
    **dict.fromkeys(["五一", "劳动节", "五一劳动节"], _chinese((5, 1))),
    "端午": _DRAGON_BOAT,
    "中秋": _MID_AUTUMN,
    "国庆": _chinese("National Day"),
    **dict.fromkeys(["十一", "十一国庆"], _chinese((10, 1))),
    "双十": _chinese((10, 10)),
    **dict.fromkeys(["双十一", "双11"], _chinese((11, 11))),
    **dict.fromkeys(["双十二", "双12"], _chinese((12, 12))),
    "情人节": Holiday((2, 14)),
    "复活节": _EASTER,
    "万圣节": Holiday((10, 31)),
    "感恩节": _THANKSGIVING,
    **dict.fromkeys(["圣诞", "耶诞"], CHRISTMAS),
}
