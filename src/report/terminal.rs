//! A report as plain text, 80 columns wide.

use comfy_table::{CellAlignment, LineStyle, TableStyle};
use unicode_width::UnicodeWidthStr;

use super::{
    Passage, Report,
    table::Cells,
    text::{COLUMNS, paragraph, visible, wrap},
};

/// The width of wrapped text in a table that is split, and the least to which it is wrapped to avoid that.
const NARROW: usize = 24;
const NARROWEST: usize = 14;

pub(super) fn render(report: &Report) -> String {
    let lines = |lines: &[String]| Vec::from_iter(lines.iter().map(|line| paragraph(line))).join("\n");
    let mut blocks = vec![lines(&report.findings)];
    for table in &report.tables {
        blocks.extend(table.cells().map(|cells| under(&table.caption, &parts(&cells).join("\n\n"))));
    }
    for Passage { heading, lines: text, is_code } in &report.passages {
        let code = || Vec::from_iter(text.iter().map(|line| visible(line))).join("\n");
        let prose = || lines(&Vec::from_iter(text.iter().map(|line| format!("  {line}"))));
        blocks.push(under(heading, &if *is_code { code() } else { prose() }));
    }
    blocks.push(lines(&report.notes));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

fn under(heading: &str, body: &str) -> String {
    if heading.is_empty() { body.into() } else { format!("{}\n{body}", paragraph(heading)) }
}

/// The table, or if it is too wide, several that each repeat its first column.
fn parts(cells: &Cells) -> Vec<String> {
    let rows = std::iter::once(&cells.headings).chain(&cells.rows);
    let rows: Vec<Vec<_>> = rows.map(|row| row.iter().map(|cell| visible(cell)).collect()).collect();
    let widest = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0).max(1);
    let natural: Vec<_> = (0..cells.headings.len()).map(widest).collect();
    let least = |narrow: usize| {
        let least = |column: usize| {
            let words = rows.iter().flat_map(|row| row[column].split(' ')).map(UnicodeWidthStr::width);
            let text = words.max().unwrap_or(0).clamp(narrow, NARROW);
            natural[column].min(if cells.numeric[column] { (COLUMNS - 1) / 2 } else { text })
        };
        Vec::from_iter((0..natural.len()).map(least))
    };
    let fits = |widths: &Vec<usize>| widths.iter().sum::<usize>() + widths.len() <= COLUMNS + 1;
    let least = [NARROW, NARROWEST].map(least);
    let least = |column: usize| least[usize::from(!fits(&least[0]) && fits(&least[1]))][column];
    let mut parts = vec![vec![0]];
    for column in 1..natural.len() {
        let part = parts.last_mut().expect("there is a first part");
        if part.iter().map(|&column| least(column) + 1).sum::<usize>() + least(column) <= COLUMNS {
            part.push(column);
        } else {
            parts.push(vec![0, column]);
        }
    }
    let draw = |part: &Vec<usize>| {
        let gaps = part.len() - 1;
        let gap =
            if part.iter().map(|&column| least(column)).sum::<usize>() + 2 * gaps <= COLUMNS { 2 } else { 1 };
        let mut widths: Vec<_> = part.iter().map(|&column| natural[column].min(COLUMNS)).collect();
        while widths.iter().sum::<usize>() + gap * gaps > COLUMNS {
            let loose = widths.iter_mut().zip(part).filter(|(width, column)| **width > least(**column));
            *loose.map(|(width, _)| width).max().expect("the part fits at its least widths") -= 1;
        }
        let fitted = |row: &Vec<String>| {
            let cell = |(&column, &width): (&usize, &usize)| match &row[column] {
                cell if cell.width() <= width => cell.clone(),
                cell => wrap(cell, width).join("\n"),
            };
            Vec::from_iter(part.iter().zip(&widths).map(cell))
        };
        let mut table = comfy_table::Table::new();
        table.load_style(TableStyle::new().header_separator(LineStyle::none().fill('-')));
        table.set_header(fitted(&rows[0])).add_rows(rows[1..].iter().map(fitted));
        for (drawn, &column) in table.column_iter_mut().zip(part) {
            drawn.set_padding((if column == 0 { 0 } else { gap as u16 }, 0));
            drawn.set_cell_alignment(if cells.numeric[column] {
                CellAlignment::Right
            } else {
                CellAlignment::Left
            });
        }
        table.trim_fmt()
    };
    parts.iter().map(draw).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_table_fits_and_keeps_every_letter() {
        for (columns, letters) in [(1, 200), (2, 90), (5, 30), (40, 3)] {
            for numeric in [false, true] {
                let row = |letter: &str| vec![letter.repeat(letters); columns];
                let mut rows = vec![row("竜")];
                rows[0][0] = "x".repeat(letters);
                let text = parts(&Cells {
                    headings: row("h"),
                    rows,
                    numeric: vec![numeric; columns],
                    ..Cells::default()
                })
                .join("\n");
                assert!(text.lines().all(|line| line.width() <= COLUMNS), "{text}");
                assert_eq!(text.matches('竜').count(), (columns - 1) * letters);
            }
        }
    }
}
