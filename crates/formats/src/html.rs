//! Builds HTML pages that need no other file, for reports, campaign summaries and the console.
//!
//! The style sheet and the scripts that they embed are built from `web/src`.

use std::fmt::Display;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest, Sha256};

use crate::text::printable_lines;

/// The style sheet that every page has.
const COMMON_STYLE: &str = include_str!("../assets/page.css");

/// A heading that begins with this stands over a column of numbers.
const NUMBER_COLUMN_MARK: char = '#';

/// Escapes any text, so that it can stand inside an element or a quoted attribute.
pub fn text(text: impl Display) -> String {
    quick_xml::escape::escape(printable_lines(&text.to_string())).into_owned()
}

/// Builds a table. The headings are plain text, and the cells must be HTML already.
///
/// A heading that begins with `#` marks a column of numbers, and is shown without the `#`.
pub fn table<const COLUMNS: usize>(
    headings: [&str; COLUMNS],
    rows: impl IntoIterator<Item = [String; COLUMNS]>,
) -> String {
    let heading_cells =
        headings.map(|heading| text(heading.trim_start_matches(NUMBER_COLUMN_MARK)));
    let head = table_row("th", &headings, &heading_cells);
    let mut body = String::new();
    for cells in rows {
        body += &table_row("td", &headings, &cells);
    }
    format!("<table><thead>{head}</thead><tbody>\n{body}</tbody></table>\n")
}

fn table_row(cell_tag: &str, headings: &[&str], cells: &[String]) -> String {
    let mut row = String::from("<tr>");
    for (heading, cell) in headings.iter().zip(cells) {
        let class = if heading.starts_with(NUMBER_COLUMN_MARK) {
            " class=\"number\""
        } else {
            ""
        };
        // On a narrow screen the style sheet lists a row's cells, each after its heading.
        let label = text(heading.trim_start_matches(NUMBER_COLUMN_MARK));
        row += &format!("<{cell_tag}{class} data-heading=\"{label}\">{cell}</{cell_tag}>");
    }
    row + "</tr>\n"
}

/// Builds a whole page from a plain title, an HTML body, CSS and JavaScript.
///
/// The page's security policy lets the browser run nothing but `script`, and connect to nothing but
/// the server from which the page came.
pub fn page(title: &str, body: &str, style: &str, script: &str) -> String {
    let title = text(title);
    let script_hash = BASE64_STANDARD.encode(Sha256::digest(script));
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'sha256-{script_hash}'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>{COMMON_STYLE}{style}</style>
</head>
<body>
{body}
<script type="module">{script}</script>
</body>
</html>
"#
    )
}
