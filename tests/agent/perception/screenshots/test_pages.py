import numpy as np
import pytest
from PIL import ExifTags, Image, ImageFilter

from agent.perception.screenshots import read_screenshot
from domain.media import Hints
from tests.agent.perception.documents.test_tables import ITEMS, ROWS
from tests.support.screenshots.drawing import Type, draw_page, draw_table

PROMISE = "Priya will send the revised budget to finance before the board meets on Friday."


def texts(passages):
    return [passage.text for passage in passages]


def test_a_paragraph_or_a_list_is_one_passage(read):
    listed = "Next steps:\n- Wei to book the room\n- Ana to order 250 badges"
    passages = read(draw_page(f"{PROMISE}\n\n{listed}"))

    assert [(passage.speaker_name, passage.text) for passage in passages] == [(None, PROMISE), (None, listed)]


@pytest.mark.parametrize("ruled", [True, False])
def test_a_task_table_reads_like_its_csv(read, ruled):
    wrapped = ["Call the caterer about the menu for the launch party", "Ana Ruiz", "Friday", "Open"]
    assert texts(read(draw_table([*ROWS, wrapped], Type(16), ruled))) == [
        *ITEMS,
        "Action items:\n- Ana Ruiz: Call the caterer about the menu for the launch party, by Friday",
    ]


def test_a_chinese_task_table_reads_like_its_csv(read):
    rows = [
        ["任务", "负责人", "截止日期", "状态"],
        ["更新价格页面", "王芳", "3月12日", "进行中"],
        ["预订场地", "陈伟", "周五", "已完成"],
    ]
    assert texts(read(draw_table(rows), "zh-Hans")) == ["待办：\n- 王芳：更新价格页面，3月12日前"]


def test_other_tables_keep_their_rows(read):
    rows = [["Region", "Sales"], ["North", "1200"], ["South", "860"]]
    assert texts(read(draw_table(rows))) == [" | ".join(row) for row in rows]


@pytest.mark.parametrize("ink", ["black", "white"])
def test_text_on_nothing_is_read(read, ink):
    assert texts(read(draw_page(PROMISE, paper=(0, 0, 0, 0), ink=ink))) == [PROMISE]


@pytest.mark.parametrize("degrees", [90, 180, 270, 4])
def test_a_turned_picture_is_set_upright(read, degrees):
    turned = draw_page(PROMISE).rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    assert texts(read(turned)) == [PROMISE]


def test_a_phones_orientation_tag_is_followed(read):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 2  # mirrored, which no turning would mend
    mirrored = draw_page(PROMISE).convert("RGB").transpose(Image.Transpose.FLIP_LEFT_RIGHT)

    assert texts(read(mirrored, format="JPEG", exif=exif)) == [PROMISE]


@pytest.mark.parametrize(("mode", "format"), [("CMYK", "JPEG"), ("L", "GIF"), ("RGB", "WEBP"), ("I;16", "PNG")])
def test_other_formats_are_read(read, mode, format):
    page = draw_page(PROMISE, paper="#dddddd", ink="#333333").convert("RGB")
    deep = Image.fromarray(np.asarray(page.convert("L"), dtype=np.uint16) * 257)
    assert texts(read(deep if mode == "I;16" else page.convert(mode), format=format)) == [PROMISE]


def test_a_capture_taller_than_tesseract_takes_is_read_to_its_end(read):
    tall = Image.new("RGB", (400, 34_000), "white")
    for top, text in ((0, "The first line"), (33_900, "The last line")):
        tall.paste(draw_page(text), (0, top))

    assert texts(read(tall)) == ["The first line", "The last line"]


@pytest.mark.parametrize("grain", [1, 6, 25])
def test_a_picture_without_text_says_nothing(read, grain):
    specks = np.random.default_rng(grain).integers(0, 256, (300 // grain, 400 // grain, 3), dtype=np.uint8)
    scenery = Image.fromarray(specks).resize((400, 300), Image.Resampling.BICUBIC).filter(ImageFilter.EDGE_ENHANCE_MORE)

    assert read(scenery, format="JPEG") == read(Image.new("RGB", (grain, grain))) == []


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("black_font_color_transparent.png", "我是中国人"),
        ("ch_en_num.jpg", "符合国标"),
        ("en.jpg", "a large-scale shot type"),
        ("en_rec.jpg", "we collect MovieShots"),
        ("test_letterbox_like.jpg", "CUDA execution provider实现"),
        ("test_without_det.jpg", "作家"),
    ],
)
def test_other_peoples_images_are_read(outside_data, name, words):
    assert words in " ".join(texts(read_screenshot(outside_data / "data/images" / name, Hints())))
