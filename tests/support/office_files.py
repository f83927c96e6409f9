"""Builds small Word, Excel, PowerPoint and PDF files."""

import io

import docx
import openpyxl

LOCKED_OFFICE_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600) + "EncryptedPackage".encode("utf-16-le")


def saved(document, *arguments, **options):
    file = io.BytesIO()
    document.save(file, *arguments, **options)
    return file.getvalue()


def word_file(*paragraphs):
    document = docx.Document()
    for text in paragraphs:
        document.add_paragraph(text)
    return saved(document)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def fill_table(table, rows):
    for at, row in enumerate(rows):
        for column, text in enumerate(row):
            table.cell(at, column).text = text
    return table


def pdf_text(left, top, text, size=11):
    """The drawing commands for a line whose baseline is `top` points below the top of an A4 page."""
    return f"BT /F {size} Tf {left} {842 - top} Td ({text}) Tj ET\n"


def pdf_rows(top, rows, *, ruled, lefts=(72, 300, 420, 523)):
    """The drawing commands for a table, whose rows are 36 points high. A cell may have two lines."""
    commands = ""
    for at, row in enumerate(rows):
        for left, right, cell in zip(lefts, lefts[1:], row, strict=False):
            for number, line in enumerate(cell.splitlines(), 1):
                commands += pdf_text(left + 5, top + 36 * at + 14 * number, line)
            if ruled:
                commands += f"{left} {842 - top - 36 * (at + 1)} {right - left} 36 re S\n"
    return commands


def pdf_file(*pages, locked=False):
    """A PDF file with these drawing commands on its pages."""
    kids = " ".join(f"{4 + 2 * at} 0 R" for at in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 595 842] >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ]
    for at, commands in enumerate(pages):
        objects += [
            f"<< /Type /Page /Parent 2 0 R /Resources << /Font << /F 3 0 R >> >> /Contents {5 + 2 * at} 0 R >>",
            f"<< /Length {len(commands)} >>\nstream\n{commands}\nendstream",
        ]
    text, index = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        index += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    key = "ab" * 32
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{key}> /U <{key}> >> /ID [<ab> <ab>]" if locked else ""
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R {lock} >>\nstartxref\n{len(text)}\n%%EOF"
    return (text + index + trailer).encode("cp1252")
