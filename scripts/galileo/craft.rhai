// A Galileo-like spacecraft: six 1802s in two strings, and four devices.
//
//   --set scrub=true      the processors checksum their code between interrupts, instead of idling
//   --set dynamics=true   the craft is a dual spinner, and an attitude computer drives the scan platform
//   --set monitors=true   monitors halt the run at an anomaly of the flight code

import "hardware";
import "dictionary";
import "commanding";
import "effects";
import "rules";

if parameter("monitors", false) { import "monitors"; }
