// A value out of its limits, at the exact instant even if it moves steadily.

import "common" as common;

// The options `min` and `max` are themselves allowed. `grace` is how long it may be beyond them.
fn watch(path, options) {
    let settings = common::settings(options, #{ min: (), max: (), grace: () });
    let action = settings.action;
    let limits = [];
    if settings.min != () { limits.push([value(path) < settings.min, `below ${settings.min}`]); }
    if settings.max != () { limits.push([value(path) > settings.max, `above ${settings.max}`]); }
    if limits.is_empty() { throw "give `min`, `max` or both"; }
    limits.map(|limit| {
        let beyond = if settings.grace == () { limit[0] } else { limit[0].held_for(settings.grace) };
        on_condition(beyond, || common::alarm(action, `${path} is ${peek(path)}, ${limit[1]}`))
    })
}
