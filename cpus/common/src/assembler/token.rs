//! The words of an expression: numbers, strings, names and operators.

use super::Dialect;

/// Each operator's spellings, with the one that the evaluator knows it by first.
const OPERATORS: &[&[&str]] = &[
    &["("],
    &[")"],
    &["+"],
    &["-"],
    &["*"],
    &["/"],
    &["MOD"],
    &["SHL", "<<"],
    &["SHR", ">>"],
    &["LT", "<"],
    &["LE", "<=", "=<"],
    &["EQ", "=", "=="],
    &["GE", ">=", "=>"],
    &["GT", ">"],
    &["NE", "<>", "><", "!="],
    &["NOT"],
    &["~"],
    &["AND", "&"],
    &["OR", "|"],
    &["XOR", "^"],
    &["HIGH"],
    &["LOW"],
    &[".0"],
    &[".1"],
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Number(i64),
    Text(Vec<u8>),
    /// In upper case.
    Name(String),
    Operator(&'static str),
    /// `$`, the address of the statement.
    Here,
}

/// A number as source text, such as `0FFH`, with at least `digits` digits.
pub fn hex(value: i64, digits: usize) -> String {
    let text = format!("{:0digits$X}", value.unsigned_abs());
    let sign = if value < 0 { "-" } else { "" };
    let zero = if text.starts_with(char::is_alphabetic) {
        "0"
    } else {
        ""
    };
    format!("{sign}{zero}{text}H")
}

/// Whether `text` can name a symbol.
pub fn is_symbol_name(text: &str) -> bool {
    matches!(first(text, Dialect::A18), Ok((Token::Name(_), "")))
}

/// The length of the name or number with which `text` starts. A closing `.0` or `.1` is an operator.
pub fn word_length(text: &str) -> usize {
    let in_word = |c: char| c.is_ascii_alphanumeric() || "_.?@$#".contains(c);
    let word = &text[..text.find(|c| !in_word(c)).unwrap_or(text.len())];
    let stem = word.strip_suffix(".0").or_else(|| word.strip_suffix(".1"));
    stem.filter(|stem| !stem.is_empty()).unwrap_or(word).len()
}

/// Source text in a message, cut short and without control characters.
pub fn quoted(text: &str) -> String {
    const SHOWN: usize = 40;
    let shown: String = text
        .chars()
        .take(SHOWN)
        .map(|c| if c.is_control() { ' ' } else { c })
        .collect();
    format!(
        "`{shown}{}`",
        if text.chars().nth(SHOWN).is_some() {
            "..."
        } else {
            ""
        }
    )
}

pub fn tokens(text: &str, dialect: Dialect) -> Result<Vec<Token>, String> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let (token, after) = first(rest, dialect)?;
        tokens.push(token);
        rest = after.trim_start();
    }
    Ok(tokens)
}

fn operator(text: &str) -> Option<Token> {
    let spellings = OPERATORS
        .iter()
        .find(|spellings| spellings.contains(&text))?;
    Some(Token::Operator(spellings[0]))
}

/// The first token, and the text after it.
fn first(text: &str, dialect: Dialect) -> Result<(Token, &str), String> {
    if text.starts_with(['"', '\'']) {
        return string(text);
    }
    let length = text
        .strip_prefix('%')
        .map_or_else(|| word_length(text), |digits| 1 + word_length(digits));
    if length == 0 {
        let sign = |length| Some((operator(text.get(..length)?)?, &text[length..]));
        return sign(2)
            .or_else(|| sign(1))
            .ok_or_else(|| format!("unexpected {}", quoted(text)));
    }
    let word = text[..length].to_ascii_uppercase();
    let token = match word.as_bytes() {
        b"$" => Token::Here,
        [b'#', ..] if dialect == Dialect::A18 => {
            return Err(format!(
                "unexpected {}; hexadecimal is written 0FFH or $FF",
                quoted(&word)
            ));
        }
        [b'0'..=b'9' | b'$' | b'%' | b'#', ..] | [b'@', b'0'..=b'9', ..] => {
            Token::Number(number(&word, dialect)?)
        }
        _ => operator(&word).unwrap_or(Token::Name(word)),
    };
    Ok((token, &text[length..]))
}

fn number(word: &str, dialect: Dialect) -> Result<i64, String> {
    let is_as1750 = dialect == Dialect::As1750;
    let prefixes = [
        ("$", 16),
        ("0X", 16),
        ("#", 16),
        ("%", 2),
        ("@", if is_as1750 { 2 } else { 8 }),
    ];
    let suffixes = [("H", 16), ("D", 10), ("O", 8), ("Q", 8), ("B", 2)];
    let prefixed = prefixes
        .into_iter()
        .find_map(|(mark, radix)| Some((word.strip_prefix(mark)?, radix)));
    let suffixed = suffixes
        .into_iter()
        .find_map(|(mark, radix)| Some((word.strip_suffix(mark)?, radix)));
    let based = [("16#", 16), ("8#", 8), ("2#", 2)]
        .into_iter()
        .filter(|_| is_as1750)
        .find_map(|(mark, radix)| Some((word.strip_prefix(mark)?.strip_suffix('#')?, radix)));
    let plain = (
        word,
        if is_as1750 && word.starts_with('0') {
            8
        } else {
            10
        },
    );
    let (digits, radix) = prefixed.or(suffixed).or(based).unwrap_or(plain);
    i64::from_str_radix(digits, radix).map_err(|cause| match cause.kind() {
        std::num::IntErrorKind::PosOverflow => format!("the number {} is too large", quoted(word)),
        _ => format!("{} is not a number in base {radix}", quoted(word)),
    })
}

fn string(text: &str) -> Result<(Token, &str), String> {
    let (quote, mut rest) = text.split_at(1);
    let mut bytes = Vec::new();
    loop {
        if let Some(after) = rest.strip_prefix(quote) {
            return Ok((Token::Text(bytes), after));
        }
        let (byte, after) = match rest.chars().next() {
            None => return Err(format!("the string {} has no closing quote", quoted(text))),
            Some('\\') => {
                escape(&rest[1..]).ok_or_else(|| format!("unknown escape at {}", quoted(rest)))?
            }
            Some(c) if c.is_ascii() => (c as u8, &rest[1..]),
            Some(c) => return Err(format!("`{c}` is not ASCII; write its bytes as \\xNN")),
        };
        bytes.push(byte);
        rest = after;
    }
}

fn escape(text: &str) -> Option<(u8, &str)> {
    let code = |start: usize, radix, most| {
        let end = start
            + text[start..]
                .chars()
                .take(most)
                .take_while(|c| c.is_digit(radix))
                .count();
        Some((
            u8::from_str_radix(&text[start..end], radix).ok()?,
            &text[end..],
        ))
    };
    let byte = match text.bytes().next()? {
        b'x' => return code(1, 16, 2),
        b'0'..=b'7' => return code(0, 8, 3),
        b'a' => 0x07,
        b'b' => 0x08,
        b't' => 0x09,
        b'n' => 0x0A,
        b'v' => 0x0B,
        b'f' => 0x0C,
        b'r' => 0x0D,
        plain @ (b'\\' | b'\'' | b'"') => plain,
        _ => return None,
    };
    Some((byte, &text[1..]))
}
