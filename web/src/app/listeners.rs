//! The closures that JavaScript calls. They must live as long as the app.

use wasm_bindgen::closure::Closure;
use yew::Callback;

use super::action::Action;
use crate::editor::{OnChange, OnFix};
use crate::host::{OnPrint, OnReply, OnView, read_reply};
use crate::store::{OnSaved, Saved};

pub struct Listeners {
    pub on_change: OnChange,
    pub on_fix: OnFix,
    pub on_reply: OnReply,
    pub on_saved: OnSaved,
    pub on_view: OnView,
    pub on_print: OnPrint,
}

impl Listeners {
    /// `on_print` sends no action, because a print cannot wait for one to be applied.
    pub fn new(dispatch: &Callback<Action>, on_print: OnPrint) -> Self {
        let (edited, replied, saved) = (dispatch.clone(), dispatch.clone(), dispatch.clone());
        let (returned, fixed) = (dispatch.clone(), dispatch.clone());
        Self {
            on_change: Closure::new(move |replaced| edited.emit(Action::Edited { replaced })),
            on_fix: Closure::new(move |notice, choice| fixed.emit(Action::FixAtMark { notice, choice })),
            on_reply: Closure::new(move |answer, failure, is_too_large| {
                replied.emit(Action::Answered(read_reply(answer, failure, is_too_large)));
            }),
            on_saved: Closure::new(move |open_text, earlier_texts| {
                saved.emit(Action::Saved(Saved { open_text, earlier_texts }));
            }),
            on_view: Closure::new(move |view: String| {
                returned.emit(Action::Returned(Box::new(serde_json::from_str(&view).unwrap_or_default())));
            }),
            on_print,
        }
    }
}
