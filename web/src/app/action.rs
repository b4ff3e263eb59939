//! What a view can ask the app to do.

use std::rc::Rc;

use gloo::file::FileList;
use podcalc_core::Options;
use podcalc_core::view::Answer;
use yew::Callback;

use crate::answers::Tab;
use crate::export::Format;
use crate::host::Host;

pub enum Action {
    Edited { replaced: bool },
    Answered(Result<Box<Answer>, String>),
    SetOptions(Options),
    ShowTab(Tab),
    ShowWorkload(Option<usize>),
    ShowNode(String),
    LoadExample(usize),
    Append(&'static str),
    OpenFiles(FileList),
    FilesRead(Result<String, String>),
    Clear,
    Undo,
    Dismiss,
    Save,
    Light(Vec<u32>),
    GoTo(u32),
    Tell(String),
    ShowShare(bool),
    Export(&'static Format),
    LeaveLink { replace_draft: bool },
}

/// What every view needs.
#[derive(Clone, PartialEq)]
pub struct Page {
    pub host: Host,
    pub options: Options,
    /// The views on offer, in order.
    pub tabs: Rc<[Tab]>,
    pub act: Callback<Action>,
}

impl Page {
    pub fn on<E>(&self, action: impl Fn() -> Action + 'static) -> Callback<E> {
        self.act.reform(move |_| action())
    }
}
