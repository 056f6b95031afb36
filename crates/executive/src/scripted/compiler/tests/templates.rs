//! The pieces from which the differential test makes random scripts.
//!
//! In a template, `$` and a letter stand for a random expression, and `@` and a letter for a random
//! place that can be assigned. The letter gives the type:
//!
//! | Letter | Type |
//! |---|---|
//! | `i`, `s` | An integer, and a small one that suits as an index |
//! | `r`, `f`, `t` | A real, a flag, a text |
//! | `l`, `b`, `m` | A list of integers, a blob, a map like `this.table` |
//! | `a` | Any of these |
//!
//! `$B` stands for some statements, `$L` for the body of a loop, and `$N` for the number of one of
//! the script's functions. Every function has the variables `i0`, `i1`, `r0`, `f0`, `t0`, `l0`, `b0`
//! and `m0`, whose first letters give their types. A template that has `this` is used only where
//! that is the element.

/// The expressions that have no parts, except for places.
#[rustfmt::skip]
pub fn leaves(letter: char) -> &'static [&'static str] {
    match letter {
        'i' => &[
            "0", "1", "2", "7", "-1", "-3", "255", "300", "@i", "@i", "@i", "@i", "@i", "@i",
            "global::SIZE", "parts::STEP", "global::TABLE[1]",
            "this.options.gain", "this.data", "l0.len", "now()",
        ],
        's' => &["0", "1", "2", "-1", "(i1 & 1)"],
        'r' => &["0.0", "1.5", "-0.25", "0.1", "1e9", "@r", "@r", "@r", "PI()", "random()"],
        'f' => &["true", "false", "@f", "@f", "failed(\"stuck\")"],
        't' => &["\"\"", "\"abc\"", "\"é1\"", "@t", "@t", "this.options.delay"],
        'l' => &["[1, 2, 3]", "@l", "@l", "@l", "global::TABLE", "parts::LIST", "table()"],
        'b' => &["blob(3)", "@b", "@b"],
        _ => &["#{ a: 1, b: #{ c: 2, d: [3, 4, 5] } }", "@m", "@m"],
    }
}

#[rustfmt::skip]
pub fn places(letter: char) -> &'static [&'static str] {
    match letter {
        'i' => &[
            "i0", "i0", "i1", "this.n", "this.n", "this.count", "l0[$s]", "this.list[$s]", "m0.a",
            "this.table.a", "this.table.b.c", "this.table.b.d[$s]", "m0[\"b\"].d[$s]", "b0[$s]",
            "this.bytes[$s]", "i0[2..6]", "this.n[0..=3]", "this.grid[$s][$s]", "this.row[$s]",
        ],
        'r' => &["r0", "this.x", "this.level"],
        'f' => &["f0", "this.on", "i0[$s]", "this.table.a[3]"],
        't' => &["t0", "this.text"],
        'l' => &["l0", "l0", "this.list", "m0.b.d", "this.table.b.d", "this.grid[$s]"],
        'b' => &["b0", "this.bytes"],
        _ => &["m0", "this.table"],
    }
}

#[rustfmt::skip]
pub fn expressions(letter: char) -> &'static [&'static str] {
    match letter {
        'i' => &[
            "($i + $i)", "($i - $i)", "($i * $i % 1000)", "($i / ($i | 1))", "($i % 7)",
            "($i & $i)", "($i | $i)", "($i ^ $i)", "($i << $s)", "($i >> $s)", "(-($i))",
            "(($i & 7) ** 3)", "(($i >> 2) & 3)", "(($i >> 1) + $i)", "(($i & 15) * $i)", "l0[$i & 1]",
            "(switch $i & 7 { 1 => $i, 2 if $f => 0, 3..6 => $i, _ => $i })",
            "abs($i)", "min($i, $i)", "($i).max($i)", "($r % 1e6).to_int()",
            "($l).len()", "@l.len()", "len($t)", "@b.len", "($l)[$s]", "@t.len()", "sign($i)",
            "(if $f { $i } else { $i })", "{ $B $i }", "(@l.get($i) ?? $i)", "(() ?? () ?? $i)",
            "(switch $i { 0 => $i, 1 | 2 => $i, 7 if $f => $i, 300 => 1, 3..200 if $f => 2, _ => $i })",
            "(switch $t { \"abc\" => $i, \"\" if $f => $i, _ => $i })",
            "(switch $a { 1.5 => 1, true => 2, [1, 2, 3] => 3, () => 4, -5..=5 => 5, _ => 6 })",
            "(for i1 in 0..3 { if $f { break $i; } } ?? 0)", "(loop { break $i; })",
            "plain$N($i, $l)", "plain$N(i0, l0)", "this.method$N($i, $l)", "this.method$N(i1, l0)",
            "parts::part$N($i, $l)", "{ import \"tables\" as tables; tables::lookup($s) }",
            "@l.grow($i)", "(m0.b.d.grow(m0.a) + @l.nothing().to_string().len())",
            "@i.doubled()", "countdown($i & 7)", "guarded($i)",
            "read(\"memory\", $i & 15)", "($m).b.c", "(m0?.b?.c)", "(m0.get(\"z\")?.c ?? $i)",
            "($l).reduce(|sum, item| sum ^ item, $i)", "@l.index_of($i)", "($i).to_int()",
            "{ @l.push($i); @l.shift() ?? 0 }", "{ push(l0, $i); pop(l0) }",
            "{ @b.push($i); @b.pop() + @b.len() }", "{ this.extra = $i; this.extra }",
            "({ $l }).pop()", "pop(global::TABLE)", "[$l][0].shift()",
        ],
        'r' => &[
            "($r + $r)", "($r - $i)", "($i * $r % 1e3)", "($r / 3)", "(-($r))", "abs($r)",
            "min($r, $i)", "max($i, $r)", "max($r, $r)", "($i).to_float()", "@r.to_float()",
            "($r).round()", "floor($r)", "@r.ceiling()", "sqrt(abs($r))", "sin($r)", "atan($r, $r)",
            "hypot($r, $r)", "($r).to_radians().cos()", "(($r % 9) ** 2)", "(2 ** sin($r))",
            "(if $f { $r } else { $r })", "E()", "[$r, $r, 1.0][$s]", "[$r, 2.5, $r][$s].abs()",
        ],
        'f' => &[
            "($i == $i)", "($i != $i)", "($i < $i)", "($i <= $i)", "($i > $i)", "($i >= $i)",
            "($r == $r)", "($r != $i)", "($r < $r)", "($i <= $r)", "($r > $r)", "($r >= $r)",
            "(($i & 7) == 1)", "((($i >> 1) & 3) < $i)", "(($i >> 4) >= $i)",
            "(0.1 + 0.2 == 0.3)", "(r0 * 3 / 3 <= r0)", "(!$f)", "($f && $f)", "($f || $f || $f)",
            "($f && ($f || $f))", "($f & $f)", "($f | $f)", "($f ^ $f)", "($f == $f)", "($i == $f)",
            "($t == $t)", "($t < $t)", "($a == ())", "(() != $a)", "($l == $l)", "($i in $l)",
            "($i !in 0..9)", "(\"a\" in $m)", "@l.is_empty()", "is_empty($t)", "@l.contains($i)",
            "($i).is_odd", "($l).some(|item| item > i0)",
        ],
        't' => &[
            "($t + $t).sub_string(0, 9)", "(\"n\" + $i)", "`${$i}:${$f}${$t}`", "`<${$a}>`",
            "to_hex($i)", "($t).sub_string($s)", "@t.sub_string($s, $s)", "type_of($a)",
            "($a).to_string()", "to_hex(256 + ($i & 255)).sub_string(1)", "($t).to_upper()",
        ],
        'l' => &[
            "[$i, $i, $i]", "[i0, { i0 += 1; i0 }, i0]", "($l + $l).extract(1, 4)",
            "($l).extract(0)", "($l).map(|item| item ^ i1)", "[$i, 2, 3].map(|item| item + 1)",
            "{ let l0 = $l; $B l0 }",
        ],
        'b' => &["($b + $b).extract($s & 1, 4)", "blob(4, $i)", "($t + \"xyz\").to_blob()"],
        _ => &["#{ a: $i, b: #{ c: $i, d: $l } }"],
    }
}

/// Expressions that fail, or that lie at the edge of what compiled code does itself. They can stand
/// for one of any type.
#[rustfmt::skip]
pub const UNUSUAL_EXPRESSIONS: &[&str] = &[
    "$a", "$a", "$a", "()", "'c'", "(9223372036854775807 + $s)", "(-9223372036854775807 - 1)",
    "($i / $i)", "($i % $i)", "($i << $i)", "($i >> 64)", "($i ** $i)", "(0.0 / 0.0)", "($r / 0)",
    "($a & 1)", "(($a >> 0) & -1)", "(($i & 3) * $r)",
    "1e300.to_int()", "($a + $a)", "($a < $a)", "($a == $a)", "(-($a))", "(!($a))", "({ $a } && $f)",
    "l0[$i]", "b0[$i]", "t0[$s]", "i0[$i]", "i0[60..64]", "m0[$t]", "l0[$a]", "m0.missing",
    "this.missing", "this.extra", "this.table.b.missing", "i0.missing", "this.n.tag", "missing($a)",
    "global::MISSING", "(global::LATE + global::TWICE)", "global::TABLE.extract(1)",
    "global::LATE_TABLE", "late_table().reverse()", "parts::missing()", "abs($a)",
    "min($a, $a)", "($a).len()", "($a).to_int()", "($a).extract($i, $i)", "($a).sub_string($i)",
    "global::TABLE.pop()", "{ const C = [1, 2]; C.push(3); C }", "{ const C = [1]; push(C, 3); C }",
    "{ let tagged = $a; tagged.tag = 3; tagged }", "read(\"memory\", $i)", "read($t, 0)",
    "read(\"word\", 0)", "read(\"memory\", 0, 4)", "failed($t)", "countdown(99)", "nothing()",
    "@l.pop()", "@b.shift()", "@l.clear()", "(this.list).pop()", "this.table.b.d.grow($i)",
    "this.keys()", "peek(\"ram.data[0]\")", "{ throw $a; }", "{ return $a; }", "exit(1)",
];

#[rustfmt::skip]
pub const STATEMENTS: &[&str] = &[
    "@i = $i;", "@i = $i;", "@i += $i;", "@i -= $s;", "@i *= $s;", "@i /= 3;", "@i %= 100;",
    "@i &= $i;", "@i |= $i;", "@i ^= $i;", "@i <<= $s;", "@i >>= $s;", "@r = $r;", "@r += $r;",
    "@r *= $s;", "@r /= 2;", "@r -= $i;", "@f = $f;", "@f &= $f;", "@f |= $f;", "@t = $t;",
    "@t += $t;", "@t += $i;", "@l = $l;", "@l += $l;", "@l += $i;", "@b = $b;", "@b += $i;",
    "@m = $m;", "this.table.b = m0.b;", "m0.e = $a;", "this.table[$t] = $i;", "this.extra = $a;",
    "@l.push($i);", "@b.push($i);", "@l.reverse();", "reverse(l0);", "@l.insert($s, $i);",
    "@l.sort(|a, b| a - b);", "l0.for_each(|| i1 += 1);", "{ let sum = 0; sum += $r; r0 = sum; }",
    "let i0 = $i;", "let l0 = $l;", "let t0 = $t;", "const C = $a; print(C);", "print($a);",
    "print(`${i0} ${i1} ${r0} ${f0} ${t0} ${l0} ${b0} ${m0}`);", "if $f { $B }",
    "if $f { $B } else if $f { $B } else { $B }", "if $f { return $i; }", "{ $B }",
    "switch $i { 0 | 1 => { $B } 2..=9 => { $B } }", "for i1 in 0..$s + 2 { $L }",
    "for i1 in $s..=2 { $L }", "for (i0, i1) in $l { $L }", "for byte in $b { i0 = byte.to_int(); $L }",
    "for (i1, i0) in range(9, 0, -4) { $L }", "for c in $t { t0 = `${c}`; $L }", "for i1 in $l {}",
    "{ let k = 0; while k < 3 && $f { k += 1; $L } }",
    "{ let k = 0; loop { k += 1; if k > 2 { break; } $L } }",
    "{ let k = 0; do { k += 1; if k > 4 { break; } $L } until k > 2 || $f; }",
    "send(\"line\", $f);", "send(\"word\", $i & 255);", "send(\"bytes\", $b);", "send(\"pulse\");",
    "send(\"vector\", [$r, $i]);", "send(if $f { \"line\" } else { \"word\" }, $i & 1);",
    "write(\"memory\", $i & 15, $i & 255);", "set_timer(\"later\", \"300 us\");",
    "set_timer(\"later\", this.options.delay);", "set_timer(\"later\", 400000 + ($i & 255));",
    "repeat_timer(\"later\", \"1/1500 s\");", "cancel_timer(\"later\");", "nothing();",
    "this.method$N($i, $l);", "l0.push($i); l0[-1] += 1;", "this.grid.push($l); this.grid[-1][0] = $i;",
    "l0 += $l; l0[-1] = $i;", "for i0 in $l { i0 += 1; $L }",
];

/// Statements that often fail.
#[rustfmt::skip]
pub const UNUSUAL_STATEMENTS: &[&str] = &[
    "@i = $a;", "@i += $a;", "@i **= $i;", "@r **= $r;", "@f = $a;", "@t -= $a;", "@l += $a;",
    "@l.push($a);", "@b.push($a);", "l0[$i] = $i;", "t0[$s] = 'x';", "m0.z.c = 1;", "i0.z = 1;",
    "this.missing += $a;", "this.options.gain = $i;", "this.data = $i;", "for i1 in ({ $a }) { $L }",
    "for i1 in $a..$s { $L }", "if ({ $a }) { $B }", "while ({ $a }) { break; }", "send($t, $a);",
    "send(\"word\", $a);", "send(\"vector\", $a);", "send(\"bytes\", $a, $a);",
    "write(\"memory\", $i, $a);", "set_timer(\"later\", $t);", "repeat_timer($t, \"1 ms\");",
    "warn($t);", "assert($f);", "throw;", "loop {}", "this.remove(\"n\");",
    "try { $B } catch { i0 += 1; }",
];
