//! Lines and tables that are safe to print, whatever names the input holds.

use std::fmt::Display;
use std::io::Write;

use podcalc_view::export::inert;
use unicode_width::UnicodeWidthStr;

/// The longest name that Kubernetes takes fits. A longer cell juts out, so that one cannot inflate every row.
const WIDEST_COLUMN: usize = 256;

pub fn complain(message: &str) {
    // There is nowhere left to report a failure to write here.
    let _ = writeln!(std::io::stderr(), "{}", inert(message));
}

#[derive(Default)]
pub struct Screen(String);

impl Screen {
    pub fn line(&mut self, indent: usize, text: impl Display) {
        self.0 += format!("{:indent$}{}", "", inert(&text.to_string())).trim_end();
        self.0.push('\n');
    }

    /// One blank line, except at the top.
    pub fn gap(&mut self) {
        if !self.0.is_empty() && !self.0.ends_with("\n\n") {
            self.0.push('\n');
        }
    }

    /// Each row is its cells, and the lines to put under it.
    pub fn annotated_table(&mut self, indent: usize, rows: impl IntoIterator<Item = (Vec<String>, Vec<String>)>) {
        let rows: Vec<(Vec<String>, _)> =
            rows.into_iter().map(|(cells, notes)| (cells.iter().map(|cell| inert(cell)).collect(), notes)).collect();
        let columns = rows.iter().map(|(cells, _)| cells.len()).max().unwrap_or(0);
        let width = |column| {
            rows.iter().filter_map(|(cells, _)| cells.get(column)).map(|cell: &String| cell.width()).max().unwrap_or(0)
        };
        let widths: Vec<usize> = (0..columns).map(|column| width(column).min(WIDEST_COLUMN)).collect();
        for (cells, notes) in &rows {
            let padded = cells
                .iter()
                .zip(&widths)
                .map(|(cell, width)| cell.clone() + &" ".repeat(width.saturating_sub(cell.width()) + 2));
            self.line(indent, &padded.collect::<String>());
            notes.iter().for_each(|note| self.line(indent + 4, note));
        }
    }

    pub fn table(&mut self, indent: usize, rows: impl IntoIterator<Item = Vec<String>>) {
        self.annotated_table(indent, rows.into_iter().map(|cells| (cells, Vec::new())));
    }

    pub fn into_text(self) -> String {
        self.0
    }
}

#[macro_export]
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
