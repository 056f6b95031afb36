//! Follows docs/hunting.md: a block marked with a file's name writes or edits it, and a console block is run.

use crate::bench::{Bench, repository_file};

#[test]
fn the_tutorial_plants_an_overwrite_and_prints_what_it_shows() {
    let (bench, mut commands) = (Bench::with(&[]), 0);
    for block in repository_file("docs/hunting.md")
        .split("```")
        .skip(1)
        .step_by(2)
    {
        let (heading, body) = block.split_once('\n').unwrap();
        let marked = |mark| {
            body.lines()
                .filter_map(|line| line.strip_prefix(mark))
                .collect::<Vec<_>>()
                .join("\n")
        };
        match heading.split_once(" file=") {
            Some(("diff", file)) => bench.edit(file, &marked('-'), &marked('+')),
            Some((_, file)) => bench.write(file, body),
            None => assert_eq!(heading, "console"),
        }
        for session in body.split("$ flatsat ").skip(1) {
            let (command, shown) = session.split_once('\n').unwrap();
            let entries: String = shown
                .lines()
                .filter_map(|line| Some(format!("{}\n", line.split_once(" s> ")?.1)))
                .collect();
            let results: Vec<_> = shown
                .lines()
                .filter(|line| *line != "..." && !line.contains(" s> "))
                .collect();
            bench
                .piped(command, &entries)
                .says(i32::from(shown.starts_with('F')), &results);
            commands += 1;
        }
    }
    assert_eq!(commands, 6);
}
