//! One lesson above the answers: its question, its explanation and its task.

use podcalc_view::Markup;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::controls::{button, send};
use crate::host::Host;
use crate::json::to_json;
use crate::lessons::claims::Figures;
use crate::lessons::data::{Change, Lesson, markup_of};
use crate::lessons::list::LessonList;
use crate::lessons::progress::{OpenLesson, Step};
use crate::lessons::{catalog, faults, presenter};
use crate::widgets::prose;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub host: Host,
    pub open: OpenLesson,
    pub attempt: Attempt,
    pub on_guess: Callback<usize>,
    /// Takes whether the task is done.
    pub on_judged: Callback<bool>,
    pub on_make_change: Callback<MouseEvent>,
    pub on_show_list: Callback<LessonList>,
    pub on_present: Callback<MouseEvent>,
}

/// What the visitor has now.
#[derive(Clone, PartialEq)]
pub struct Attempt {
    pub text: String,
    /// In JSON.
    pub options: String,
    /// A document that cannot be read is left out of the report, which may then meet a goal by accident.
    pub has_errors: bool,
}

/// The lesson's words with the engine's figures in them.
struct Solution {
    answer: String,
    explanation: Markup,
    /// What the author of the lesson has to fix.
    fault: Option<String>,
    /// Present once the visitor's text meets the goal, and with the figures of that text.
    outcome: Option<Markup>,
    /// The text is no longer the lesson's manifest.
    is_attempted: bool,
}

/// The answer and the explanation are about the lesson's own manifest, so they stay true whatever is typed.
async fn solve(host: &Host, lesson: &Lesson, attempt: &Attempt) -> Result<Solution, String> {
    let own_options = to_json(&lesson.options);
    let changed = lesson.changed_manifest().unwrap_or_default();
    let before = Figures::of(host, lesson, &lesson.manifest, &own_options).await?;
    let after = Figures::of(host, lesson, &changed, &own_options).await?;
    let now = Figures::of(host, lesson, &attempt.text, &attempt.options).await?;
    let achieved =
        lesson.change.as_ref().filter(|change| !attempt.has_errors && now.false_claim(&change.goal).is_none());
    Ok(Solution {
        answer: before.fill(&lesson.answer),
        explanation: markup_of(&before.fill(&lesson.explanation)),
        fault: faults::in_claims(lesson, &before, &after),
        outcome: achieved.map(|change| markup_of(&now.fill(&change.outcome))),
        is_attempted: attempt.text != lesson.manifest,
    })
}

#[component]
pub fn Guide(props: &Props) -> Html {
    let OpenLesson { lesson, step, .. } = props.open;
    let solution = use_state(|| None::<Result<Solution, String>>);
    let (host, setter, on_judged) = (props.host.clone(), solution.setter(), props.on_judged.clone());
    use_effect_with(props.attempt.clone(), move |attempt| {
        let attempt = attempt.clone();
        spawn_local(async move {
            let solved = solve(&host, lesson, &attempt).await;
            on_judged.emit(solved.as_ref().is_ok_and(|solution| solution.outcome.is_some()));
            setter.set(Some(solved));
        });
    });

    let body = match &*solution {
        Some(Ok(solution)) => body(props, solution),
        Some(Err(failure)) => warning(format!("podcalc could not work out this lesson: {failure}.")),
        None => Html::default(),
    };
    html! {
        <section class={classes!("guide", (step == Step::Task).then_some("on-task"))} aria-label="Lesson">
            { header(props) }
            { body }
        </section>
    }
}

fn header(props: &Props) -> Html {
    let lesson = props.open.lesson;
    let (noun, to_list, to_next) = match LessonList::of(lesson) {
        LessonList::Lessons => ("Lesson", "← All lessons", "Next lesson →"),
        LessonList::Myths => ("Myth", "← All myths", "Next myth →"),
    };
    let position = catalog::position(lesson);
    let place = position.as_ref().map_or(String::new(), |at| format!(" {} of {}", at.number, at.total));
    html! {
        <>
            <div class="controls">
                { button("back", to_list, send(&props.on_show_list, LessonList::of(lesson))) }
                { presenter::start_button(props.on_present.clone()) }
                if let Some(next) = position.and_then(|at| at.next) {
                    <a href={next.address()}>{ to_next }</a>
                }
            </div>
            <h2><span class="kind">{ format!("{noun}{place}: ") }</span>{ prose(&markup_of(&lesson.title)) }</h2>
        </>
    }
}

fn warning(text: String) -> Html {
    html! { <p class="bad" role="alert">{ text }</p> }
}

fn body(props: &Props, solution: &Solution) -> Html {
    html! {
        <>
            if let Some(fault) = &solution.fault {
                { warning(format!("This lesson has a mistake that its author needs to fix: {fault}.")) }
            }
            if props.open.lesson.is_myth() {
                { paragraph("", "This is wrong. ", &markup_of(&solution.answer)) }
                { paragraph("explanation", "", &solution.explanation) }
            } else {
                { quiz(props, solution) }
            }
        </>
    }
}

fn paragraph(class: &'static str, lead: &str, words: &Markup) -> Html {
    html! { <p {class}><strong>{ lead }</strong>{ prose(words) }</p> }
}

fn quiz(props: &Props, solution: &Solution) -> Html {
    let OpenLesson { lesson, step, guess, .. } = props.open;
    let right = lesson.choices.iter().position(|(value, _)| *value == solution.answer);
    let verdict = match guess {
        None => "",
        _ if guess == right => "Correct. ",
        _ => "Not quite. ",
    };
    html! {
        <>
            { paragraph("question", "", &markup_of(&lesson.question)) }
            <div class="offers">
                for (index, (_, label)) in lesson.choices.iter().enumerate() {
                    { choice_button(props, index, label, right == Some(index)) }
                }
            </div>
            <div aria-live="polite">
                if step != Step::Question {
                    { paragraph("explanation", verdict, &solution.explanation) }
                    if let Some(change) = &lesson.change {
                        { task(props, change, solution) }
                    }
                }
            </div>
        </>
    }
}

fn choice_button(props: &Props, index: usize, label: &str, is_right: bool) -> Html {
    let is_guessed = props.open.guess == Some(index);
    let (class, sign) = match props.open.step {
        Step::Question => ("", ""),
        _ if is_right => ("good", "✓ "),
        _ if is_guessed => ("bad", "✗ "),
        _ => ("", ""),
    };
    html! {
        <button type="button" {class} aria-pressed={is_guessed.to_string()} onclick={send(&props.on_guess, index)}>
            { sign }{ label }
        </button>
    }
}

fn task(props: &Props, change: &Change, solution: &Solution) -> Html {
    let hint = if solution.is_attempted { "Not there yet. Keep editing, or: " } else { "Edit the YAML, or: " };
    html! {
        <div class="task">
            { paragraph("", "Try it. ", &markup_of(&change.task)) }
            if let Some(outcome) = &solution.outcome {
                { paragraph("done", "✓ Done. ", outcome) }
            } else {
                <p class="aside">
                    { hint }{ button("fix adds", "Make the change for me", props.on_make_change.clone()) }
                </p>
            }
        </div>
    }
}
