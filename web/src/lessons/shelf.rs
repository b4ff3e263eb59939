//! The list of lessons, and the page of myths.

use yew::prelude::*;

use super::data::{Lesson, SHELF};
use crate::app::{Action, Page};
use crate::widgets::authored;

#[derive(Clone, Copy, PartialEq)]
pub enum Shelved {
    Lessons,
    Myths,
}

impl Shelved {
    pub fn named(name: &str) -> Option<Self> {
        [("lessons", Self::Lessons), ("myths", Self::Myths)]
            .into_iter()
            .find_map(|(known, it)| (known == name).then_some(it))
    }
}

pub(super) fn address(lesson: &Lesson) -> String {
    format!("#lesson={}", lesson.name)
}

pub fn view(page: &Page, shelved: Shelved) -> Html {
    let show = |shelved| page.on(move || Action::ShowShelf(shelved));
    // A link to the lesson that is open changes no address, so the click has to close the list.
    let link = |lesson: &Lesson, text: Html| html! { <a href={address(lesson)} onclick={show(None)}>{ text }</a> };
    let (title, lead, other, other_title) = match shelved {
        Shelved::Lessons => (
            "Lessons",
            "Predict, see the answer, then change one thing. Your own text is kept.",
            Shelved::Myths,
            "Common myths →",
        ),
        Shelved::Myths => ("Common myths", "Each of these is often said, and wrong.", Shelved::Lessons, "Lessons →"),
    };
    html! {
        <div class="shelf">
            <button type="button" class="back" onclick={show(None)}>{ "← Back to the answers" }</button>
            <div class="heading"><h2>{ title }</h2><button type="button" class="link" onclick={show(Some(other))}>{ other_title }</button></div>
            <p class="aside">{ lead }</p>
            if shelved == Shelved::Lessons {
                <ol>
                    for lesson in &SHELF.lessons {
                        <li>{ link(lesson, authored(&lesson.title)) }<p class="aside">{ authored(&lesson.question) }</p></li>
                    }
                </ol>
            } else {
                <ul>
                    for myth in &SHELF.myths {
                        <li>
                            <q>{ authored(&myth.title) }</q>
                            <p class="aside">
                                { authored(&myth.answer) }{ " " }
                                if !myth.manifest.is_empty() { { link(myth, html! { { "See a counter-example" } }) } }
                            </p>
                        </li>
                    }
                </ul>
            }
        </div>
    }
}
