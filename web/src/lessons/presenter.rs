//! Presenter mode's bar, and the button that leads into the mode. `js/presenter.ts` presses them for the keys.

use yew::prelude::*;

use crate::controls::{button, send};
use crate::lessons::progress::{Direction, Move, Step};

pub struct Props {
    pub back: Option<Move>,
    pub forward: Option<Move>,
    pub on_step: Callback<Direction>,
    pub on_show_list: Callback<MouseEvent>,
    pub on_exit: Callback<MouseEvent>,
}

pub fn start_button(on_start: Callback<MouseEvent>) -> Html {
    button("present", "Present", on_start)
}

pub fn bar(Props { back, forward, on_step, on_show_list, on_exit }: Props) -> Html {
    html! {
        <nav class="presenter" aria-label="Presenter">
            { button("", "All lessons", on_show_list) }
            { key_button("exit", "Exit presenter mode", "Esc", Some(on_exit)) }
            { key_button("previous", "Previous", "PgUp", back.map(|_| send(&on_step, Direction::Back))) }
            { key_button("next", forward_label(forward), "PgDn", forward.map(|_| send(&on_step, Direction::Forward))) }
        </nav>
    }
}

fn forward_label(forward: Option<Move>) -> &'static str {
    match forward {
        Some(Move::Advance(Step::Answer)) => "Show the answer",
        Some(Move::Advance(Step::Task)) => "Show the task",
        Some(Move::MakeChange) => "Show a solution",
        _ => "Next",
    }
}

/// Without `onclick` it is disabled.
fn key_button(class: &'static str, label: &str, key: &str, onclick: Option<Callback<MouseEvent>>) -> Html {
    let disabled = onclick.is_none();
    html! { <button type="button" {class} {disabled} {onclick}>{ label }{ " " }<kbd>{ key }</kbd></button> }
}
