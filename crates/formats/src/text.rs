//! Helpers for text that comes from users' files: splitting it into lines, and making it safe to
//! print in a terminal, a message, a spreadsheet or a table.

/// Escapes each character that a terminal would hide or obey. Quotes and backslashes stay.
pub fn printable(text: &str) -> String {
    // `escape_debug` knows which characters print, but it would also escape these three.
    const KEPT: [char; 3] = ['"', '\'', '\\'];
    let mut escaped = String::with_capacity(text.len());
    for piece in text.split_inclusive(KEPT) {
        let body = piece.strip_suffix(KEPT).unwrap_or(piece);
        escaped.extend(body.escape_debug());
        escaped.push_str(&piece[body.len()..]);
    }
    escaped
}

/// Escapes text as [`printable`] does, but keeps its line feeds.
pub fn printable_lines(text: &str) -> String {
    let lines: Vec<String> = text.split('\n').map(printable).collect();
    lines.join("\n")
}

/// Prepares a user's text to be quoted in a message: it is cut short, and made [`printable`].
pub fn shown(text: &str) -> String {
    const MAX_CHARACTERS: usize = 60;
    match text.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => printable(&text[..end]) + "...",
        None => printable(text),
    }
}

/// Prepares text for a cell of a CSV file, so that no spreadsheet runs it as a formula.
pub fn as_cell(text: &str) -> String {
    const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];
    let is_number = text.parse::<f64>().is_ok();
    if text.starts_with(FORMULA_STARTS) && !is_number {
        format!("'{text}")
    } else {
        text.into()
    }
}

/// Gives each line with its number, counted from 1. A lone carriage return also ends a line.
pub fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')))
}

/// Writes a count with its noun, as in "1 run" and "2 runs".
pub fn counted(count: usize, noun: &str) -> String {
    let plural_ending = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{plural_ending}")
}

/// Lays rows out as a table whose columns are two spaces apart.
///
/// `is_right_aligned` is asked about each column, by its index.
pub fn aligned<const COLUMNS: usize>(
    rows: &[[String; COLUMNS]],
    is_right_aligned: impl Fn(usize) -> bool,
) -> String {
    /// One very long cell should not widen every line.
    const MAX_WIDTH: usize = 200;
    let mut widths = [0; COLUMNS];
    for row in rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.chars().count().clamp(*width, MAX_WIDTH);
        }
    }

    let mut table = String::new();
    for row in rows {
        let mut line = String::new();
        for (column, (cell, width)) in row.iter().zip(widths).enumerate() {
            if is_right_aligned(column) {
                line += &format!("{cell:>width$}  ");
            } else {
                line += &format!("{cell:<width$}  ");
            }
        }
        table += line.trim_end();
        table.push('\n');
    }
    table
}
