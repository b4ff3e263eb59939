//! One lesson above the answers, which stay hidden until the visitor has made a guess.

use std::collections::BTreeMap;

use yew::prelude::*;

use super::data::{Lesson, SHELF, fill};
use super::shelf::{Shelved, address};
use crate::app::{Action, Page};
use crate::host::{from_json, to_json};
use crate::widgets::authored;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub page: Page,
    pub lesson: &'static Lesson,
    pub guess: Option<usize>,
    /// The lesson's change stands in the text.
    pub is_changed: bool,
}

/// The lesson's words with the engine's figures in them.
#[derive(Default)]
struct Worked {
    answer: String,
    explanation: String,
    outcome: String,
}

/// The figures are those of the lesson's own manifests, so that its words stay true whatever is typed.
async fn work_out(page: Page, lesson: &'static Lesson) -> Result<Worked, String> {
    let outcome = lesson.change.as_ref().map_or("", |change| &change.outcome);
    let mut filled = Vec::new();
    for (manifest, text) in [
        (lesson.manifest.clone(), &*lesson.answer),
        (lesson.manifest.clone(), &lesson.explanation),
        (lesson.changed_manifest().unwrap_or_default(), outcome),
    ] {
        let mut pointers = Vec::new();
        fill(text, &mut |pointer, _| {
            pointers.push(pointer.to_string());
            String::new()
        });
        let mut figures: BTreeMap<String, String> =
            from_json(page.host.figures(&manifest, &to_json(&lesson.options), &to_json(&pointers)).await)?;
        filled.push(fill(text, &mut |pointer, _| figures.entry(pointer.into()).or_default().clone()));
    }
    let [answer, explanation, outcome] = filled.try_into().unwrap_or_default();
    Ok(Worked { answer, explanation, outcome })
}

#[component]
pub fn Guide(Props { page, lesson, guess, is_changed }: &Props) -> Html {
    let (lesson, worked) = (*lesson, use_state(|| None::<Result<Worked, String>>));
    let (asker, keep) = (page.clone(), worked.setter());
    use_effect_with((), move |()| {
        wasm_bindgen_futures::spawn_local(async move { keep.set(Some(work_out(asker, lesson).await)) })
    });

    let place = SHELF.lessons.iter().position(|each| each.name == lesson.name);
    let (shelved, back) =
        if lesson.is_myth() { (Shelved::Myths, "← All myths") } else { (Shelved::Lessons, "← All lessons") };
    let body = match &*worked {
        Some(Ok(worked)) if lesson.is_myth() => {
            html! { <p>{ authored(&worked.answer) }{ " " }{ authored(&worked.explanation) }</p> }
        }
        Some(Ok(worked)) => steps(page, lesson, worked, *guess, *is_changed),
        Some(Err(failure)) => html! { <p class="bad">{ format!("The engine could not answer: {failure}.") }</p> },
        None => Html::default(),
    };
    html! {
        <section class="guide" aria-label="Lesson">
            <div class="controls">
                <button type="button" class="back" onclick={page.on(move || Action::ShowShelf(Some(shelved)))}>{ back }</button>
                if let Some(next) = place.and_then(|place| SHELF.lessons.get(place + 1)) {
                    <a href={address(next)}>{ "Next lesson →" }</a>
                }
            </div>
            <h2><span class="kind">{ place.map_or("Myth: ".into(), |place| format!("{}. ", place + 1)) }</span>{ authored(&lesson.title) }</h2>
            { body }
        </section>
    }
}

fn steps(page: &Page, lesson: &'static Lesson, worked: &Worked, guess: Option<usize>, is_changed: bool) -> Html {
    let is_right = |index: usize| lesson.choices[index].0 == worked.answer;
    let choice = |(index, (_, label)): (usize, &(String, String))| {
        let (class, sign) = match guess {
            Some(_) if is_right(index) => (Some("good"), "✓ "),
            Some(guess) if guess == index => (Some("bad"), "✗ "),
            _ => (None, ""),
        };
        html! { <button type="button" {class} aria-pressed={(guess == Some(index)).to_string()} onclick={page.on(move || Action::Guess(index))}>{ sign }{ label }</button> }
    };
    html! {
        <>
            <p>{ authored(&lesson.question) }</p>
            <div class="offers">{ for lesson.choices.iter().enumerate().map(choice) }</div>
            <div aria-live="polite">
                if let Some(guess) = guess {
                    <p><strong>{ if is_right(guess) { "Right. " } else { "Not so. " } }</strong>{ authored(&worked.explanation) }</p>
                    if let Some(change) = &lesson.change {
                        <p class="task">
                            <strong>{ "Now change one thing. " }</strong>{ authored(&change.task) }{ " " }
                            if is_changed {
                                { authored(&worked.outcome) }
                            } else {
                                <button type="button" class="fix adds" onclick={page.on(|| Action::ChangeLesson)}>{ "Make the change" }</button>
                            }
                        </p>
                    }
                }
            </div>
        </>
    }
}
