// Finds a value that leaves its limits. For a steadily moving value it finds the exact instant.

import "common" as common;

// The value may equal `min` or `max`. The option `grace` is how long it may stay beyond them.
// Returns the numbers of its monitors, one for each limit.
fn watch(path, options) {
    let settings = common::settings(options, #{ min: (), max: (), grace: () });
    let action = settings.action; // Every monitor has this option: "halt", "warn" or "fail".
    let limits = [];
    if settings.min != () {
        limits.push(#{ is_beyond: value(path) < settings.min, text: `below ${settings.min}` });
    }
    if settings.max != () {
        limits.push(#{ is_beyond: value(path) > settings.max, text: `above ${settings.max}` });
    }
    if limits.is_empty() { throw "give `min`, `max` or both"; }
    limits.map(|limit| {
        let is_broken = limit.is_beyond;
        if settings.grace != () { is_broken = is_broken.held_for(settings.grace); }
        on_condition(is_broken, || common::alarm(action, `${path} is ${peek(path)}, ${limit.text}`))
    })
}
