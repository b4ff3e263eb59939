//! The list of lessons, and the list of myths.

use yew::prelude::*;

use crate::controls::{button, send};
use crate::lessons::data::{Lesson, markup_of};
use crate::lessons::{catalog, presenter};
use crate::widgets::{aside, prose};

const ABOUT_LESSONS: &str =
    "Each lesson asks a question, explains the answer, and gives you one change to try. Your own YAML is kept.";
const ABOUT_MYTHS: &str = "You will often hear these claims, and each is wrong. Open one to see an example.";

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

    pub fn of(lesson: &Lesson) -> Self {
        if lesson.is_myth() { Self::Myths } else { Self::Lessons }
    }
}

/// `on_show` takes the list to show, or `None` for the answers.
pub fn view(list: LessonList, on_show: &Callback<Option<LessonList>>, on_present: Callback<MouseEvent>) -> Html {
    let (title, about, other_list, other_title) = match list {
        LessonList::Lessons => ("Lessons", ABOUT_LESSONS, LessonList::Myths, "Common myths →"),
        LessonList::Myths => ("Common myths", ABOUT_MYTHS, LessonList::Lessons, "Lessons →"),
    };
    let items: Html = catalog::listed(list).into_iter().map(item).collect();
    html! {
        <div class="shelf">
            <div class="controls">
                { button("back", "← Back to the answers", send(on_show, None)) }
                { presenter::start_button(on_present) }
            </div>
            <div class="heading">
                <h2>{ title }</h2>
                if !catalog::listed(other_list).is_empty() {
                    { button("link", other_title, send(on_show, Some(other_list))) }
                }
            </div>
            { aside(about) }
            <ol>{ items }</ol>
        </div>
    }
}

fn item(lesson: &Lesson) -> Html {
    // Not `<q>`, because Chromium ignores a click on its quotation marks.
    let (title, detail) = if lesson.is_myth() {
        (format!("“{}”", lesson.title), &lesson.answer)
    } else {
        (lesson.title.clone(), &lesson.question)
    };
    html! {
        <li>
            <a href={lesson.address()}>{ prose(&markup_of(&title)) }</a>
            <p class="aside">{ prose(&markup_of(detail)) }</p>
        </li>
    }
}
