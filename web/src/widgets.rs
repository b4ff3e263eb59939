//! Small pieces that every view uses.

use podcalc_view::{Figure, FixRequest, Footer, Markup, Phrase, Piece, Segment, SegmentKind, Tone, code};
use web_sys::{Element, HtmlElement, HtmlSelectElement};
use yew::prelude::*;

use crate::app::{Action, Page};
use crate::bars::{clamped, percent};
use crate::host::Host;

/// How many colours `styles/theme.css` has for containers.
const CONTAINER_COLOURS: usize = 7;

/// A callback that passes on only the events that `convert` makes something of.
pub fn sometimes<E, T: 'static>(callback: &Callback<T>, convert: impl Fn(E) -> Option<T> + 'static) -> Callback<E> {
    let callback = callback.clone();
    Callback::from(move |event| convert(event).into_iter().for_each(|value| callback.emit(value)))
}

pub fn prose(sentence: &Markup) -> Html {
    let piece = |piece: &Piece| match piece {
        Piece::Words(words) => html! { { words } },
        Piece::Code(code) => html! { <code>{ code }</code> },
    };
    sentence.pieces().iter().map(piece).collect()
}

/// A lesson's text, in which its author puts code between backticks.
pub fn authored(text: &str) -> Html {
    let mut sentence = Markup::default();
    for (index, part) in text.split('`').enumerate() {
        if index % 2 == 0 {
            sentence.push(part);
        } else {
            sentence.push(code(part));
        }
    }
    prose(&sentence)
}

/// The value of `data-lines`, which lights those lines up on hover and focus.
pub fn lines(lines: &[u32]) -> Option<String> {
    (!lines.is_empty()).then(|| lines.iter().map(u32::to_string).collect::<Vec<_>>().join(" "))
}

/// The lines of the nearest element around an event's target that matches `selector`.
pub fn lines_at(event: &Event, selector: &str) -> Vec<u32> {
    let listed = event
        .target_dyn_into::<Element>()
        .and_then(|target| target.closest(selector).ok()??.get_attribute("data-lines"));
    listed.iter().flat_map(|listed| listed.split(' ')).filter_map(|line| line.parse().ok()).collect()
}

/// Content that goes to its lines when clicked.
pub fn reference(to: &[u32], title: Option<&str>, content: Html) -> Html {
    let title = title.filter(|title| !title.is_empty()).map(String::from);
    match lines(to) {
        Some(lines) => html! { <button type="button" class="ref" data-lines={lines} {title}>{ content }</button> },
        None => html! { <span {title}>{ content }</span> },
    }
}

pub fn figure(figure: &Figure) -> Html {
    reference(&figure.lines, Some(&figure.exact), html! { <span class="figure">{ &figure.text }</span> })
}

/// Small links to both of two lines, or to the first of more.
pub fn line_link(to: &[u32]) -> Html {
    html! {
        for (index, line) in to.iter().take(if to.len() == 2 { 2 } else { 1 }).enumerate() {
            if index == 0 { { " " } } else { <span class="aside">{ ", " }</span> }<button type="button" class="ref line" data-lines={lines(if to.len() == 2 { &to[index..=index] } else { to })}>{ format!("line {line}") }</button>
        }
    }
}

pub fn sentence(phrase: &Phrase) -> Html {
    html! { <span data-lines={lines(&phrase.lines)}>{ prose(&phrase.text) }{ line_link(&phrase.lines) }</span> }
}

pub fn sentences(class: &'static str, phrases: &[Phrase]) -> Html {
    html! {
        if !phrases.is_empty() {
            <ul {class}>{ for phrases.iter().map(|phrase| html! { <li>{ sentence(phrase) }</li> }) }</ul>
        }
    }
}

pub fn formula(pieces: &[Phrase]) -> Html {
    html! { <span class="formula">{ for pieces.iter().map(|piece| reference(&piece.lines, None, html! { { &piece.text } })) }</span> }
}

pub fn tone(tone: Tone) -> &'static str {
    match tone {
        Tone::Plain => "plain",
        Tone::Good => "good",
        Tone::Caution => "caution",
        Tone::Bad => "bad",
    }
}

pub fn colour(container: usize) -> String {
    format!("colour-{}", container % CONTAINER_COLOURS)
}

pub fn swatch(container: Option<usize>) -> Html {
    html! { if let Some(index) = container { <span class={classes!("swatch", colour(index))} /> } }
}

pub fn picker(label: &'static str, choices: Vec<String>, selected: Option<usize>, choose: Callback<usize>) -> Html {
    let onchange = sometimes(&choose, |event: Event| {
        event.target_unchecked_into::<HtmlSelectElement>().selected_index().try_into().ok()
    });
    // A new key makes a new option, because a changed `selected` attribute does not move a used one.
    html! {
        <select aria-label={label} {onchange}>
            for (index, choice) in choices.into_iter().enumerate() {
                <option key={format!("{index}{}", selected == Some(index))} selected={selected == Some(index)}>{ choice }</option>
            }
        </select>
    }
}

pub fn footer(page: &Page, footer: &Footer) -> Html {
    html! {
        <footer>
            { sentences("caveats", &footer.caveats) }
            <details class="confirm">
                <summary>{ "Confirm it on a cluster" }</summary>
                { for footer.confirm.iter().map(|text| command(page, text)) }
            </details>
        </footer>
    }
}

pub fn command(page: &Page, text: &str) -> Html {
    html! { <Copyable host={page.host.clone()} text={text.to_string()} /> }
}

/// A long text that is there to be copied, not read. `name` tells its button from the others.
pub fn snippet(host: &Host, name: &'static str, text: &str) -> Html {
    html! { <div class="snippet" role="group" aria-label={name}><Copyable host={host.clone()} text={text.to_string()} /></div> }
}

#[derive(Properties, PartialEq)]
struct CopyableProps {
    host: Host,
    text: AttrValue,
}

#[component]
fn Copyable(CopyableProps { host, text }: &CopyableProps) -> Html {
    let source = use_node_ref();
    let outcome = use_state(|| None::<(AttrValue, bool)>);
    let onclick = {
        let (host, source, outcome, text) = (host.clone(), source.clone(), outcome.clone(), text.clone());
        move |_| {
            let (host, outcome, text) = (host.clone(), outcome.clone(), text.clone());
            let Some(source) = source.cast::<HtmlElement>() else { return };
            wasm_bindgen_futures::spawn_local(async move {
                outcome.set(Some((text, host.copy(&source).await.is_truthy())))
            });
        }
    };
    let label = match outcome.as_ref().filter(|(copied, _)| copied == text) {
        None => "Copy",
        Some((_, true)) => "Copied",
        Some((_, false)) => "Selected",
    };
    html! { <div class="command"><code ref={source}>{ text }</code><button type="button" {onclick}>{ label }</button></div> }
}

pub fn fix_button(page: &Page, request: FixRequest, title: &str) -> Html {
    html! { <button type="button" class="fix adds" onclick={page.on(move || Action::Fix(request))}>{ title }</button> }
}

pub fn append_button(page: &Page, text: impl Into<AttrValue>, title: &str) -> Html {
    let text = text.into();
    html! { <button type="button" class="adds" onclick={page.on(move || Action::Append(text.clone()))}>{ title }</button> }
}

pub fn stacked_bar(segments: &[Segment]) -> Html {
    let mut start = 0.0_f64;
    let drawn = segments.iter().map(|segment| {
        let class = match segment.kind {
            SegmentKind::Coloured(index) => colour(index),
            SegmentKind::Plain => "whole".into(),
            SegmentKind::Overhead => "overhead".into(),
        };
        let x = percent(start);
        let width = clamped(segment.width).min(1.0 - start);
        start += width;
        // A label needs about this much of the bar for each letter, and three times that on a narrow screen.
        let needed = 0.017 * (segment.label.chars().count() + 1) as f64;
        html! {
            <svg {x} width={percent(width)} data-lines={lines(&segment.amount.lines)}>
                <title>{ format!("{} {}", segment.label, segment.amount.text) }</title>
                <rect {class} width="100%" height="100%" />
                if width > needed {
                    <text class={(width < 3.0 * needed).then_some("tight")} x="7" y="50%">{ &segment.label }</text>
                }
            </svg>
        }
    });
    let drawn: Html = drawn.collect();
    let spoken: Vec<_> = segments.iter().map(|segment| format!("{} {}", segment.label, segment.amount.text)).collect();
    html! { <svg class="bar" role="img" aria-label={if spoken.is_empty() { "nothing".into() } else { spoken.join(", ") }}>{ drawn }</svg> }
}
