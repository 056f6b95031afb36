//! URDF files, good and bad.

use crate::{Output, flatsat, hub, joint, link, pair, robot};

fn read(text: &str) -> Output {
    flatsat(
        "run a.rhai",
        r#"body("a", #{}); print(peek("sc.mass"))"#,
        &[("a.urdf", text)],
    )
}

fn leg() -> String {
    link("leg", 1.0, [1.0; 3])
}

#[test]
fn a_cycle_is_refused_naming_a_link_on_it() {
    let hinge = |name, parent, child| joint(name, "continuous", parent, child);
    for joints in [
        vec![hinge("a", "hub", "leg"), hinge("b", "hub", "leg")],
        vec![hinge("a", "leg", "leg")],
        vec![hinge("a", "leg", "hub"), hinge("b", "hub", "leg")],
    ] {
        read(&robot(&[leg(), hub(), joints.concat()])).says(2, &["a.urdf:", "link `leg`", "cycle"]);
    }
}

#[test]
fn a_missing_or_loose_link_is_refused_by_name() {
    read(&robot(&[hub(), joint("j", "fixed", "hub", "leg")]))
        .says(2, &["a.urdf:3", "link", "`leg`"]);
    read(&robot(&[hub(), leg()])).says(2, &["a.urdf:3", "link `leg`", "no joint"]);
}

#[test]
fn a_body_that_cannot_exist_is_refused_by_name() {
    for (bad, cause) in [
        (link("leg", -1.0, [1.0; 3]), "negative"),
        (link("leg", 1.0, [1.0, 1.0, 2.1]), "inertia"),
        (link("leg", 1.0, [1.0, 1.0, -0.1]), "inertia"),
        (leg().replace(r#"ixy="0""#, r#"ixy="0.6""#), "inertia"),
        (link("leg", 0.0, [1.0; 3]), "inertia"),
        (link("leg", f64::NAN, [1.0; 3]), "NaN"),
        (link("leg", 0.0, [0.0; 3]), "too little"),
        (leg().replace("inertial", "inertal"), "inertal"),
    ] {
        read(&robot(&[
            hub(),
            bad,
            joint("j", "continuous", "hub", "leg"),
        ]))
        .says(2, &["a.urdf:3", "link `leg`", cause]);
    }
}

#[test]
fn what_is_not_supported_is_not_passed_over() {
    read(&pair("floating")).says(2, &["joint `j`", "floating"]);
    read(&pair("revolute").replace("<axis", r#"<mimic joint="k"/><axis"#))
        .says(2, &["joint `j`", "mimic"]);
    read(&pair("fixed")[..200]).says(2, &["a.urdf:", "not XML"]);
    read("").says(2, &["a.urdf:1"]);
}

#[test]
fn a_file_may_be_saved_in_many_ways() {
    let text = pair("revolute");
    let nested = format!(
        "<visual>{}{}</visual></link>",
        "<a>".repeat(20_000),
        "</a>".repeat(20_000)
    );
    for text in [
        format!(
            "\u{feff}<?xml version=\"1.0\"?>\r\n{}",
            text.replace('\n', "\r\n\r\n")
        ),
        text.replace(' ', "\t").trim_end().into(),
        text.replace("</link>", &nested),
    ] {
        assert_eq!(read(&text).passes(), "125.0\n");
    }
}
