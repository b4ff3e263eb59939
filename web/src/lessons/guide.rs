//! One lesson above the answers, which stay hidden until the visitor has made a guess.

use std::collections::BTreeMap;

use podcalc_view::Markup;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::controls::{button, send};
use crate::host::Host;
use crate::json::{from_json, to_json};
use crate::lessons::data::{CATALOG, Change, Lesson, fill, markup_of};
use crate::lessons::list::LessonList;
use crate::widgets::prose;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub host: Host,
    pub lesson: &'static Lesson,
    /// An index into the lesson's choices.
    pub guess: Option<usize>,
    /// The text is the lesson's manifest with its change made.
    pub is_changed: bool,
    pub on_guess: Callback<usize>,
    pub on_make_change: Callback<MouseEvent>,
    pub on_show_list: Callback<LessonList>,
}

/// The lesson's words with the engine's figures in them.
struct Solution {
    answer: String,
    explanation: Markup,
    outcome: Markup,
}

/// The figures are those of the lesson's own manifests, so that its words stay true whatever is typed.
async fn solve(host: &Host, lesson: &Lesson) -> Result<Solution, String> {
    let answer = with_figures(host, lesson, &lesson.manifest, &lesson.answer).await?;
    let explanation = with_figures(host, lesson, &lesson.manifest, &lesson.explanation).await?;
    let outcome = match lesson.change.as_ref().zip(lesson.changed_manifest()) {
        Some((change, manifest)) => with_figures(host, lesson, &manifest, &change.outcome).await?,
        None => String::new(),
    };
    Ok(Solution { answer, explanation: markup_of(&explanation), outcome: markup_of(&outcome) })
}

async fn with_figures(host: &Host, lesson: &Lesson, manifest: &str, text: &str) -> Result<String, String> {
    let mut pointers = Vec::new();
    fill(text, &mut |pointer, _| {
        pointers.push(pointer.to_string());
        String::new()
    });
    let reply = host.figures(manifest, &to_json(&lesson.options), &to_json(&pointers)).await;
    let figures: BTreeMap<String, String> = from_json(reply)?;
    Ok(fill(text, &mut |pointer, _| figures.get(pointer).cloned().unwrap_or_default()))
}

#[component]
pub fn Guide(props: &Props) -> Html {
    let lesson = props.lesson;
    let solution = use_state(|| None::<Result<Solution, String>>);
    let (host, setter) = (props.host.clone(), solution.setter());
    use_effect_with((), move |()| spawn_local(async move { setter.set(Some(solve(&host, lesson).await)) }));

    let body = match &*solution {
        Some(Ok(solution)) if lesson.is_myth() => html! {
            <p>{ prose(&markup_of(&solution.answer)) }{ " " }{ prose(&solution.explanation) }</p>
        },
        Some(Ok(solution)) => quiz(props, solution),
        Some(Err(failure)) => html! { <p class="bad">{ format!("The engine could not answer: {failure}.") }</p> },
        None => Html::default(),
    };
    let index = CATALOG.lessons.iter().position(|each| each.name == lesson.name);
    let prefix = index.map_or("Myth: ".into(), |index| format!("{}. ", index + 1));
    html! {
        <section class="guide" aria-label="Lesson">
            <div class="controls">
                { back_button(lesson, &props.on_show_list) }
                if let Some(next) = index.and_then(|index| CATALOG.lessons.get(index + 1)) {
                    <a href={next.address()}>{ "Next lesson →" }</a>
                }
            </div>
            <h2><span class="kind">{ prefix }</span>{ prose(&markup_of(&lesson.title)) }</h2>
            { body }
        </section>
    }
}

fn back_button(lesson: &Lesson, on_show_list: &Callback<LessonList>) -> Html {
    if lesson.is_myth() {
        return button("back", "← All myths", send(on_show_list, LessonList::Myths));
    }
    button("back", "← All lessons", send(on_show_list, LessonList::Lessons))
}

fn quiz(props: &Props, solution: &Solution) -> Html {
    let lesson = props.lesson;
    let right = lesson.choices.iter().position(|(value, _)| *value == solution.answer);
    html! {
        <>
            <p>{ prose(&markup_of(&lesson.question)) }</p>
            <div class="offers">
                for (index, (_, label)) in lesson.choices.iter().enumerate() {
                    { choice_button(props, index, label, right == Some(index)) }
                }
            </div>
            <div aria-live="polite">
                if props.guess.is_some() {
                    <p>
                        <strong>{ if props.guess == right { "Right. " } else { "Not so. " } }</strong>
                        { prose(&solution.explanation) }
                    </p>
                    if let Some(change) = &lesson.change {
                        { task(props, change, &solution.outcome) }
                    }
                }
            </div>
        </>
    }
}

fn choice_button(props: &Props, index: usize, label: &str, is_right: bool) -> Html {
    let is_guessed = props.guess == Some(index);
    let (class, sign) = match props.guess {
        Some(_) if is_right => ("good", "✓ "),
        Some(_) if is_guessed => ("bad", "✗ "),
        _ => ("", ""),
    };
    html! {
        <button type="button" {class} aria-pressed={is_guessed.to_string()} onclick={send(&props.on_guess, index)}>
            { sign }{ label }
        </button>
    }
}

fn task(props: &Props, change: &Change, outcome: &Markup) -> Html {
    html! {
        <p class="task">
            <strong>{ "Now change one thing. " }</strong>
            { prose(&markup_of(&change.task)) }{ " " }
            if props.is_changed {
                { prose(outcome) }
            } else {
                { button("fix adds", "Make the change", props.on_make_change.clone()) }
            }
        </p>
    }
}
