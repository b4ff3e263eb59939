//! What a view can ask the app to do.

use std::rc::Rc;

use gloo::file::FileList;
use podcalc_core::Options;
use podcalc_view::{Answer, Baseline, FixRequest, WorkloadId};
use yew::{AttrValue, Callback};

use crate::answers::Tab;
use crate::examples_menu::Choice;
use crate::export::{Delivery, Format};
use crate::host::{Failure, Host};
use crate::lessons::Shelved;
use crate::store::Saved;
use crate::table::TableSettings;

pub enum Action {
    Edited {
        replaced: bool,
    },
    Answered(Result<Box<Answer>, Failure>),
    SetOptions(Box<Options>),
    ShowTab(Tab),
    ShowWorkload(Option<WorkloadId>),
    /// Opens a workload on one of its tabs.
    OpenWorkload(WorkloadId, Tab),
    ShowNode(String),
    SetTable(TableSettings),
    Choose(Choice),
    Append(AttrValue),
    Fix(FixRequest),
    Fixed(bool),
    /// Of the text as it is now.
    PinBaseline,
    SetBaseline(Option<Baseline>),
    OpenFiles(FileList),
    FilesRead(Result<String, String>),
    Clear,
    Undo,
    Dismiss,
    /// The engine is taking its time.
    Slow,
    Saved(Saved),
    Light(Vec<u32>),
    GoTo(u32),
    Tell(String),
    ShowShelf(Option<Shelved>),
    /// By its place among the open lesson's choices.
    Guess(usize),
    ChangeLesson,
    ShowShare(bool),
    Export(&'static Format),
    Exported(Delivery),
    LeaveLink {
        replace_draft: bool,
    },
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
    /// A callback that changes the options.
    pub fn setting<E>(&self, change: impl Fn(&mut Options, E) + 'static) -> Callback<E> {
        let options = self.options.clone();
        self.act.reform(move |event| {
            let mut options = options.clone();
            change(&mut options, event);
            Action::SetOptions(options.into())
        })
    }

    pub fn on<E>(&self, action: impl Fn() -> Action + 'static) -> Callback<E> {
        self.act.reform(move |_| action())
    }
}
