//! Users' text: its lines, and the forms in which it is safe to print.

/// `text` with an escape for each character that a terminal would hide or obey.
pub fn printable(text: &str) -> String {
    // `escape_debug` knows which characters print, but escapes quotes and backslashes too.
    let escaped = |piece: &str| match piece.strip_suffix(['"', '\'', '\\']) {
        Some(body) => format!("{}{}", body.escape_debug(), &piece[body.len()..]),
        None => piece.escape_debug().to_string(),
    };
    text.split_inclusive(['"', '\'', '\\'])
        .map(escaped)
        .collect()
}

/// The same, but line ends stay.
pub fn printable_lines(text: &str) -> String {
    text.split('\n')
        .map(printable)
        .collect::<Vec<_>>()
        .join("\n")
}

/// As much of `text` as a message should quote.
pub fn shown(text: &str) -> String {
    const CHARACTERS: usize = 60;
    match text.char_indices().nth(CHARACTERS) {
        Some((end, _)) => printable(&text[..end]) + "...",
        None => printable(text),
    }
}

/// `text` for a cell of CSV, such that no spreadsheet takes it for a formula.
pub fn as_cell(text: &str) -> String {
    const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];
    if text.starts_with(FORMULA_STARTS) && text.parse::<f64>().is_err() {
        format!("'{text}")
    } else {
        text.into()
    }
}

/// Each line with its number. A carriage return alone ends one too.
pub fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')))
}

/// As in "1 run" and "2 runs".
pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// Rows as lines of columns, two spaces apart. `is_right` says which columns are set to the right.
pub fn aligned<const N: usize>(rows: &[[String; N]], is_right: impl Fn(usize) -> bool) -> String {
    // One very long cell should not widen every line.
    const WIDEST: usize = 200;
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .fold(0, usize::max)
            .min(WIDEST)
    });
    let line = |row: &[String; N]| {
        let cell = |column: usize| match (&row[column], widths[column]) {
            (cell, width) if is_right(column) => format!("{cell:>width$}"),
            (cell, width) => format!("{cell:<width$}"),
        };
        format!(
            "{}\n",
            Vec::from_iter((0..N).map(cell)).join("  ").trim_end()
        )
    };
    rows.iter().map(line).collect()
}
