//! Pages that need nothing beside them. Their scripts and styles are built from `web/src`.

use std::fmt::Display;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest, Sha256};

use super::text::printable_lines;

const STYLE: &str = include_str!("../assets/page.css");

/// Anyone's text, for an element or a quoted attribute.
pub fn text(text: impl Display) -> String {
    quick_xml::escape::escape(printable_lines(&text.to_string())).into_owned()
}

/// A table of cells that are HTML already. A heading that begins with `#` is of numbers.
pub fn table<const N: usize>(
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let row = |tag: &str, cells: [String; N]| {
        let class = |heading: &str| {
            if heading.starts_with('#') {
                " class=\"number\""
            } else {
                ""
            }
        };
        let cells = headings
            .iter()
            .zip(cells)
            .map(|(heading, cell)| format!("<{tag}{}>{cell}</{tag}>", class(heading)));
        format!("<tr>{}</tr>\n", String::from_iter(cells))
    };
    let head = row(
        "th",
        headings.map(|heading| text(heading.trim_start_matches('#'))),
    );
    let body = String::from_iter(rows.into_iter().map(|cells| row("td", cells)));
    format!("<table><thead>{head}</thead><tbody>\n{body}</tbody></table>\n")
}

/// The browser is told to run nothing but `script`, and to fetch nothing but from where the page came.
pub fn page(title: &str, body: &str, style: &str, script: &str) -> String {
    let (title, hash) = (text(title), BASE64_STANDARD.encode(Sha256::digest(script)));
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'sha256-{hash}'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>{STYLE}{style}</style>
</head>
<body>
{body}
<script type="module">{script}</script>
</body>
</html>
"#
    )
}
