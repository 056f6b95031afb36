//! Every command and change of device state, as CSV.

use std::io;

use super::Report;
use flatsat_formats::text::as_cell;

impl Report {
    pub fn write_events(&self, sink: impl io::Write) -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(sink);
        writer.write_record([
            "seconds", "date", "clock", "type", "name", "value", "file", "line",
        ])?;
        for event in &self.events {
            let (kind, file, line) = event
                .source
                .as_ref()
                .map_or(("state", "", String::new()), |(file, line)| {
                    ("command", file, line.to_string())
                });
            let (seconds, date) = (
                format!("{:.9}", event.time.real()),
                self.start.after(event.time.0.into()).to_string(),
            );
            let cells = [
                &seconds,
                &date,
                event.clock.as_deref().unwrap_or_default(),
                kind,
                &event.name,
                &event.value,
                file,
                &line,
            ];
            writer.write_record(cells.map(as_cell))?;
        }
        writer.flush()
    }
}
