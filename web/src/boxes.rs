//! Draws a tree as nested boxes. A box is wider for a larger share, but never too narrow for its name.

use podcalc_view::{Bar, Paint};
use yew::prelude::*;

use crate::bars::{clamped, paint_class, span_of_bar};
use crate::widgets::{lines, prose};

/// How many `grow-` classes `styles/pictures.css` has. A strict CSP allows no width in a `style` attribute.
const WIDTHS: f64 = 10.0;

/// `bars` starts with the first of some siblings, each followed by all that is inside it.
pub fn view(bars: &[Bar]) -> Html {
    let Some(first) = bars.first() else { return Html::default() };
    let depth = first.depth;
    let siblings = bars.iter().filter(|bar| bar.depth == depth);
    let largest = siblings.map(|bar| paint_and_share(bar).1).fold(0.0, f64::max);
    html! {
        <ul class="boxes">
            for branch in bars.chunk_by(|_, next| next.depth > depth) {
                { nested_box(&branch[0], &branch[1..], largest) }
            }
        </ul>
    }
}

fn nested_box(bar: &Bar, inside: &[Bar], largest_share: f64) -> Html {
    let (paint, share) = paint_and_share(bar);
    let width = (clamped(share / largest_share) * WIDTHS).round().max(1.0) as u8;
    html! {
        <li class={classes!("box", paint_class(paint), format!("grow-{width}"))}>
            <p data-lines={lines(&bar.label.lines)}>
                <strong>{ prose(&bar.label.text) }</strong>{ " " }
                // A line breaks between clauses, and not between a word and its number.
                for clause in bar.caption.split_inclusive(", ") {
                    <span>{ clause }</span>
                }
            </p>
            if share > 0.0 {
                <svg class="meter" aria-hidden="true">{ span_of_bar("", 0.0, share) }</svg>
            }
            { view(inside) }
        </li>
    }
}

fn paint_and_share(bar: &Bar) -> (Paint, f64) {
    bar.parts.first().copied().unwrap_or((Paint::Plain, 0.0))
}
