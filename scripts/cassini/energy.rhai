// Keeps a flight going while the battery is running down fast enough to break the rule
// `BATTERY_CHARGE` soon. A slower drain only gives a warning at the end of the flight.

// The rule is broken below this charge, in per cent.
const MIN_CHARGE = 40;

// The flight goes on if the charge would fall below the minimum within this many hours.
const LOOKAHEAD_HOURS = 2.0;

// A condition can compare a variable only with a number, and not with another variable. So the
// charge is divided into bands of this many per cent, and each band has its own limit on the drain.
const BAND_WIDTH = 10;

// The charge is in per cent, and the drain in per cent an hour.
let charge = value("battery.charge");
let drain = value("battery.drain");

// Each band's limit is worked out for the bottom of the band, so a flight may go on needlessly, but
// never ends too soon. In the lowest band, any drain is too much.
let is_running_out = drain > 0 & charge <= MIN_CHARGE + BAND_WIDTH;
for band_bottom in range(MIN_CHARGE + BAND_WIDTH, 100, BAND_WIDTH) {
    let band_top = band_bottom + BAND_WIDTH;
    let max_drain = (band_bottom - MIN_CHARGE) / LOOKAHEAD_HOURS;
    is_running_out = is_running_out | (drain > max_drain & charge <= band_top);
}

// Once the rule is broken there is nothing more to wait for.
let will_break_rule = is_running_out & charge >= MIN_CHARGE;
activity("a power deficit", will_break_rule, #{ ends_by_itself: false, blame: ["TURN", "POWER"] });
warn_at_end(
    "the array gives less than the craft draws, so the battery is running down",
    drain > 0 & !will_break_rule
);
