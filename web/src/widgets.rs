//! Small pieces that every view uses.

use podcalc_core::view::{Figure, Footer, Phrase, Tone};
use web_sys::{Element, HtmlElement, HtmlSelectElement};
use yew::prelude::*;

use crate::app::Page;
use crate::host::Host;

/// How many colours `styles/theme.css` has for containers.
const CONTAINER_COLOURS: usize = 6;

/// A callback that passes on only the events that `convert` makes something of.
pub fn sometimes<E, T: 'static>(callback: &Callback<T>, convert: impl Fn(E) -> Option<T> + 'static) -> Callback<E> {
    let callback = callback.clone();
    Callback::from(move |event| convert(event).into_iter().for_each(|value| callback.emit(value)))
}

/// Text in which code stands between backticks.
pub fn prose(text: &str) -> Html {
    let part = |(index, part): (usize, &str)| {
        if index % 2 == 0 {
            html! { { part } }
        } else {
            html! { <code>{ part }</code> }
        }
    };
    text.split('`').enumerate().map(part).collect()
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

/// A small link to the first of some lines.
pub fn line_link(to: &[u32]) -> Html {
    html! {
        if let Some(first) = to.first() {
            { " " }<button type="button" class="ref line" data-lines={lines(to)}>{ format!("line {first}") }</button>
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

/// A fraction as an SVG length. Attributes pass a strict CSP, where `style` does not.
pub fn percent(fraction: f64) -> String {
    let hundredths = (fraction.clamp(0.0, 1.0) * 10_000.0) as u32;
    format!("{}.{:02}%", hundredths / 100, hundredths % 100)
}

/// A part of a bar. A sliver stays visible.
pub fn span_of_bar(class: impl Into<Classes>, start: f64, width: f64) -> Html {
    const SLIVER: f64 = 0.004;
    html! {
        if width > 0.0 {
            <rect class={class.into()} x={percent(start.min(1.0 - SLIVER))} width={percent(width.max(SLIVER))} height="100%" />
        }
    }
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
pub fn snippet(page: &Page, name: &'static str, text: &str) -> Html {
    html! { <div class="snippet" role="group" aria-label={name}>{ command(page, text) }</div> }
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
