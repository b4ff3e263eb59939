//! The list of lessons, and the list of myths.

use yew::prelude::*;

use crate::controls::{button, send};
use crate::lessons::data::{CATALOG, Lesson, markup_of};
use crate::widgets::{aside, prose};

#[derive(Clone, Copy, PartialEq)]
pub enum LessonList {
    Lessons,
    Myths,
}

impl LessonList {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "lessons" => Some(Self::Lessons),
            "myths" => Some(Self::Myths),
            _ => None,
        }
    }
}

/// `on_show` takes the list to show, or `None` for the answers.
pub fn view(list: LessonList, on_show: &Callback<Option<LessonList>>) -> Html {
    // A link to the lesson that is open changes no address, so its click has to close the list too.
    let on_close = send(on_show, None);
    let body = match list {
        LessonList::Lessons => html! {
            <>
                { heading("Lessons", "Common myths →", send(on_show, Some(LessonList::Myths))) }
                { aside("Predict, see the answer, then change one thing. Your own text is kept.") }
                <ol>{ for CATALOG.lessons.iter().map(|each| lesson(each, &on_close)) }</ol>
            </>
        },
        LessonList::Myths => html! {
            <>
                { heading("Common myths", "Lessons →", send(on_show, Some(LessonList::Lessons))) }
                { aside("Each of these is often said, and wrong.") }
                <ul>{ for CATALOG.myths.iter().map(|each| myth(each, &on_close)) }</ul>
            </>
        },
    };
    html! {
        <div class="shelf">
            { button("back", "← Back to the answers", on_close) }
            { body }
        </div>
    }
}

fn heading(title: &str, other_list: &str, on_other_list: Callback<MouseEvent>) -> Html {
    html! {
        <div class="heading">
            <h2>{ title }</h2>
            { button("link", other_list, on_other_list) }
        </div>
    }
}

fn lesson(lesson: &Lesson, onclick: &Callback<MouseEvent>) -> Html {
    html! {
        <li>
            <a href={lesson.address()} {onclick}>{ prose(&markup_of(&lesson.title)) }</a>
            <p class="aside">{ prose(&markup_of(&lesson.question)) }</p>
        </li>
    }
}

fn myth(myth: &Lesson, onclick: &Callback<MouseEvent>) -> Html {
    html! {
        <li>
            <q>{ prose(&markup_of(&myth.title)) }</q>
            <p class="aside">
                { prose(&markup_of(&myth.answer)) }{ " " }
                if !myth.manifest.is_empty() {
                    <a href={myth.address()} {onclick}>{ "See a counter-example" }</a>
                }
            </p>
        </li>
    }
}
