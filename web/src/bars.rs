//! Bars and their colours. Whatever share it is given, a bar stays inside its track.

use podcalc_view::{Paint, Segment, SegmentKind};
use yew::prelude::*;

use crate::widgets::lines;

/// A part is at least this wide, so that it stays visible.
const SLIVER: f64 = 0.004;

/// Even on the widest bar, a label needs this share of it for each letter.
const LETTER_WIDTH: f64 = 0.005;

/// HTML inside an SVG has to name its namespace.
pub const XHTML: &str = "http://www.w3.org/1999/xhtml";

/// How many colours `styles/theme.css` has for containers.
const COLOURS: usize = 7;

pub fn clamped(share: f64) -> f64 {
    if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) }
}

/// A share as an SVG length. Attributes pass a strict CSP, where `style` does not.
pub fn percent(share: f64) -> String {
    let hundredths = (clamped(share) * 10_000.0) as u32;
    format!("{}.{:02}%", hundredths / 100, hundredths % 100)
}

/// The start and the width of a part, if it has any width.
pub fn extent(start: f64, width: f64) -> Option<(f64, f64)> {
    let start = clamped(start).min(1.0 - SLIVER);
    (width > 0.0).then(|| (start, width.max(SLIVER).min(1.0 - start)))
}

pub fn span_of_bar(class: impl Into<Classes>, start: f64, width: f64) -> Html {
    html! {
        if let Some((start, width)) = extent(start, width) {
            <rect class={class.into()} x={percent(start)} width={percent(width)} height="100%" />
        }
    }
}

/// A line across a bar, which stays visible at the far end.
pub fn bound(share: f64) -> Html {
    let x = percent(clamped(share).min(0.998));
    html! { <line class="bound" x1={x.clone()} x2={x} y2="100%" /> }
}

pub fn colour_class(index: usize) -> String {
    format!("colour-{}", index % COLOURS)
}

pub fn paint_class(paint: Paint) -> String {
    let name = match paint {
        Paint::Container(index) => return colour_class(index),
        Paint::Active => "active",
        Paint::Waiting => "waiting",
        Paint::Over => "over",
        Paint::Plain => "plain",
        Paint::Reserved => "reserved",
        Paint::Free => "free",
    };
    format!("paint-{name}")
}

/// The styles show the label only if all of it fits, and the detail only if that fits too.
pub fn fitted_label(label: &str, detail: &str) -> Html {
    html! {
        <div xmlns={XHTML} class="fitted">
            <span>{ label }</span>
            if !detail.is_empty() {
                <span>{ detail }</span>
            }
        </div>
    }
}

pub fn swatch(colour: Option<usize>) -> Html {
    let Some(index) = colour else { return Html::default() };
    html! { <span class={classes!("swatch", colour_class(index))} /> }
}

pub fn stacked_bar(segments: &[Segment]) -> Html {
    let mut drawn = Vec::new();
    let mut start = 0.0;
    for segment in segments {
        let width = clamped(segment.width).min(1.0 - start);
        drawn.push(stacked_segment(segment, start, width));
        start += width;
    }
    let titles: Vec<String> = segments.iter().map(segment_title).collect();
    let label = if titles.is_empty() { "nothing".into() } else { titles.join(", ") };
    html! { <svg class="bar" role="img" aria-label={label}>{ drawn }</svg> }
}

fn stacked_segment(segment: &Segment, start: f64, width: f64) -> Html {
    let class = match segment.kind {
        SegmentKind::Coloured(index) => colour_class(index),
        SegmentKind::Plain => "whole".into(),
        SegmentKind::Overhead => "overhead".into(),
    };
    let label_width = LETTER_WIDTH * (segment.label.chars().count() + 1) as f64;
    html! {
        <svg x={percent(start)} width={percent(width)} data-lines={lines(&segment.amount.lines)}>
            <title>{ segment_title(segment) }</title>
            <rect {class} width="100%" height="100%" />
            if width > label_width {
                <foreignObject width="100%" height="100%">{ fitted_label(&segment.label, "") }</foreignObject>
            }
        </svg>
    }
}

fn segment_title(segment: &Segment) -> String {
    format!("{} {}", segment.label, segment.amount.text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_share_leaves_the_track() {
        let shares = [f64::NAN, f64::NEG_INFINITY, -3.0, 0.0, 1e-9, 0.5, 1.0, 26_214.4, f64::INFINITY];
        for start in shares {
            for (start, width) in shares.into_iter().filter_map(|width| extent(start, width)) {
                assert!(start >= 0.0 && width > 0.0 && start + width <= 1.0, "{start} + {width}");
            }
        }
        assert_eq!(extent(0.25, 0.5), Some((0.25, 0.5)));
        assert_eq!(extent(0.25, f64::NAN), None);
        assert_eq!([f64::NAN, -1.0, 0.5, f64::INFINITY].map(percent), ["0.00%", "0.00%", "50.00%", "100.00%"]);
    }
}
