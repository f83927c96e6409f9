"""One invented meeting in each language, as each tool saves it."""

ENGLISH = [
    ("Priya Nair", 4, "Morning, everyone. The traffic was terrible."),
    ("Wei Chen", 26, "I'll send the catalogue to the printer by Friday."),
    ("Priya Nair", 71, "Thanks, Wei. I'll book the photographer by Thursday."),
]
CHINESE = [
    ("王芳", 4, "大家早上好，今天路上很堵。"),
    ("陈伟", 26, "我周五前把产品目录发给印刷厂。"),
    ("王芳", 71, "谢谢。我周四前预约摄影师。"),
]

# For each layout: what stands above the turns, one turn, and what stands under them.
LAYOUTS = {
    "zoom captions": ("", "[{name}] 10:{mm}:{ss}\n{words}\n\n", ""),
    "zoom chat": ("", "10:{mm}:{ss} From {name} to Everyone:\n\t{words}\n", ""),
    "zoom chat, dated": ("", "2026-03-09 10:{mm}:{ss} From {name} To Everyone:\n\t{words}\n\n", ""),
    "zoom chat, old": ("", "10:{mm}:{ss}\t From  {name} : {words}\n", ""),
    "zoom chat, old, to everyone": ("", "10:{mm}:{ss} From  {name}  to  Everyone : {words}\n", ""),
    "zoom chat, chinese": ("", "10:{mm}:{ss} 从 {name} 对 所有人：\n\t{words}\n", ""),
    "zoom recording's chat": ("", "00:{mm}:{ss}\t{name}:\t{words}\n", ""),
    "zoom web page": ("", "{name}\n00:{mm}:{ss}\n{words}\n", ""),
    "zoom vtt": ("WEBVTT\n\n", "{n}\n00:{mm}:{ss}.000 --> 00:{mm}:{ss}.900\n{name}: {words}\n\n", ""),
    "zoom vtt in word": ("WEBVTT\n\n", "{n}\n\n00:{mm}:{ss}.000 --> 00:{mm}:{ss}.900\n\n{name}: {words}\n\n", ""),
    "meet": (
        "Planning the fair - 2026/03/09 09:30 GMT - Transcript\nAttendees\nPriya Nair, Wei Chen\nTranscript\n"
        "This editable transcript was computer generated and might contain errors.\n00:00:00\n\n",
        "{name}: {words}\n",
        "\nMeeting ended after 00:06:41 👋\n",
    ),
    "meet, markdown": (
        "Mar 9, 2026\n\n## Planning the fair \\- Transcript\n\n### 00:00:00\n\n",
        "**{name}:** {words}  \n",
        "\n### Transcription ended after 00:06:41\n\n*This editable transcript was computer generated.*",
    ),
    "meet chat": ("", "{name}\n10:0{n} AM\n{words}\n", ""),
    "meet sbv": ("", "0:{mm}:{ss}.000,0:{mm}:{ss}.900\n{name}: {words}\n\n", ""),
    "meet srt": ("", "{n}\n00:{mm}:{ss},000 --> 00:{mm}:{ss},900\n({name})\n{words}\n\n", ""),
    "teams": (
        "Planning the fair-20260309_093000-Meeting Recording\nMarch 9, 2026, 9:30AM\n6m 41s\n\n"
        "Priya Nair started transcription\n\n",
        "\n{name}   {m}:{ss}\n{words}\n",
        "\nPriya Nair stopped transcription\n",
    ),
    "teams, one line": ("Transcript\nMarch 9, 2026, 9:30AM\n\n", "{name}   {m}:{ss} {words}\n\n", ""),
    "teams, old": ("", "0:{m}:{ss}.120 --> 0:{m}:{ss}.900\n{name}\n{words}\n", ""),
    "teams vtt": ("WEBVTT\n\n", "a1/{n}-0\n00:{mm}:{ss}.000 --> 00:{mm}:{ss}.900\n<v {name}>{words}</v>\n\n", ""),
    "teams pane": (
        "AI-generated content may be incorrect\n\n",
        "PN\n\n{name}\n{m} minutes {ss} seconds{m}:{ss}\n{name} {m} minutes {ss} seconds\n{words}\n",
        "",
    ),
    "otter": ("", "{name}  {m}:{ss}  \n{words}\n\n", "Transcribed by https://otter.ai\n"),
    "otter pdf": (
        "Planning the fair\nMon, Mar 09, 2026 9:30AM • 6:41\nSUMMARY KEYWORDS\nsend, catalogue, book, friday\n"
        "SPEAKERS\nPriya Nair, Wei Chen\n",
        "{name} {mm}:{ss}\n{words}\n- {n} - Transcribed by https://otter.ai\n",
        "",
    ),
    "feishu": (
        "2026年3月9日 上午 9:30|6分钟 41秒\n\n关键词:\n目录、印刷厂、摄影师\n\n文字记录:\n",
        "{name} {mm}:{ss}\n{words}\n\n",
        "",
    ),
    "tencent": ("", "{name}(00:{mm}:{ss}): {words}\n\n", ""),
    "tencent, full width": ("会议主题：展会筹备\n", "{name}（00:{mm}:{ss}）：{words}\n", ""),
    "fathom": ("", "{m}:{ss} - {name} (Studio)\n  {words}\n", ""),
    "time first": ("", "[00:{mm}:{ss}] {name}: {words}\n", ""),
    "time first, bare": ("", "{mm}:{ss} - {name}: {words}\n", ""),
    "time of day": ("", "[10:0{n} AM] {name}: {words}\n", ""),
    "time range": ("", "[00:{mm}:{ss}.000 --> 00:{mm}:{ss}.900] {name}: {words}\n", ""),
    "time above": ("", "00:{mm}:{ss}\n{name}: {words}\n\n", ""),
    "time, then name": ("", "00:{mm}:{ss}\n{name}\n{words}\n\n", ""),
    "name, colon, time": ("", "{name}: {mm}:{ss}\n{words}\n\n", ""),
    "table": ("| Time | Speaker | Text |\n|---|---|---|\n", "| 00:{mm}:{ss} | {name} | {words} |\n", ""),
    "no times": ("", "{name}: {words}\n", ""),
}


def saved(layout, turns):
    above, turn, under = LAYOUTS[layout]
    lines = (
        turn.format(n=n, name=name, words=words, m=at // 60, mm=f"{at // 60:02}", ss=f"{at % 60:02}")
        for n, (name, at, words) in enumerate(turns, 1)
    )
    return above + "".join(lines) + under
