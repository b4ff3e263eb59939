//! The engine's sentences and figures as HTML, each tied to its lines of the text.

use podcalc_view::files::line_number;
use podcalc_view::{Figure, Footer, Markup, Phrase, Piece, Tone};
use web_sys::Element;
use yew::prelude::*;

use crate::copyable::command;

pub fn prose(markup: &Markup) -> Html {
    markup.pieces().iter().map(piece).collect()
}

fn piece(piece: &Piece) -> Html {
    match piece {
        Piece::Words(words) => html! { { words } },
        Piece::Code(code) => html! { <code>{ code }</code> },
    }
}

/// For places that take no HTML, such as an attribute.
pub fn plain_text(markup: &Markup) -> String {
    markup.pieces().iter().map(|(Piece::Words(text) | Piece::Code(text))| text.as_str()).collect()
}

/// The value of `data-lines`, which highlights those lines on hover and focus.
pub fn lines(lines: &[u32]) -> Option<String> {
    if lines.is_empty() {
        return None;
    }
    Some(lines.iter().map(u32::to_string).collect::<Vec<_>>().join(" "))
}

/// The lines of the nearest element around an event's target that matches `selector`.
pub fn lines_at(event: &Event, selector: &str) -> Vec<u32> {
    let attribute = lines_attribute_at(event, selector).unwrap_or_default();
    attribute.split(' ').filter_map(|line| line.parse().ok()).collect()
}

fn lines_attribute_at(event: &Event, selector: &str) -> Option<String> {
    let target: Element = event.target_dyn_into()?;
    target.closest(selector).ok()??.get_attribute("data-lines")
}

/// Content that goes to its lines when clicked. An empty `title` is left out.
fn clickable(to: &[u32], title: &str, content: Html) -> Html {
    let title = (!title.is_empty()).then(|| title.to_string());
    match lines(to) {
        Some(lines) => html! { <button type="button" class="ref" data-lines={lines} {title}>{ content }</button> },
        None => html! { <span {title}>{ content }</span> },
    }
}

/// A name or a term that goes to its lines when clicked.
pub fn reference(phrase: &Phrase) -> Html {
    clickable(&phrase.lines, "", html! { { plain_text(&phrase.text) } })
}

pub fn figure(figure: &Figure) -> Html {
    clickable(&figure.lines, &figure.exact, html! { <span class="figure">{ &figure.text }</span> })
}

/// Small links to both of two lines, or to the first of more.
pub fn line_links(to: &[u32]) -> Html {
    match *to {
        [] => Html::default(),
        [first, second] => html! {
            <>
                { " " }{ line_link(first, &[first]) }
                <span class="aside">{ ", " }</span>
                { line_link(second, &[second]) }
            </>
        },
        [first, ..] => html! { <>{ " " }{ line_link(first, to) }</> },
    }
}

fn line_link(line: u32, highlighted: &[u32]) -> Html {
    html! { <button type="button" class="ref line" data-lines={lines(highlighted)}>{ format!("line {}", line_number(line)) }</button> }
}

pub fn sentence(phrase: &Phrase) -> Html {
    html! { <span data-lines={lines(&phrase.lines)}>{ prose(&phrase.text) }{ line_links(phrase.lines_to_append()) }</span> }
}

pub fn sentences(class: &'static str, phrases: &[Phrase]) -> Html {
    html! {
        if !phrases.is_empty() {
            <ul {class}>
                for phrase in phrases {
                    <li>{ sentence(phrase) }</li>
                }
            </ul>
        }
    }
}

/// A muted paragraph.
pub fn aside(text: &str) -> Html {
    html! { <p class="aside">{ text }</p> }
}

/// Muted words within a line.
pub fn inline_aside(text: &str) -> Html {
    html! { <span class="aside">{ text }</span> }
}

pub fn tone_class(tone: Tone) -> &'static str {
    match tone {
        Tone::Plain => "plain",
        Tone::Good => "good",
        Tone::Caution => "caution",
        Tone::Bad => "bad",
    }
}

pub fn footer(footer: &Footer) -> Html {
    html! {
        <footer>
            { sentences("caveats", &footer.caveats) }
            <details class="confirm">
                <summary>{ "Confirm it on a cluster" }</summary>
                { for footer.confirm.iter().map(|text| command(text)) }
            </details>
        </footer>
    }
}
