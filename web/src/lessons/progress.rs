//! How far the visitor has got with the open lesson, and where a presenter's next or previous step leads.

use crate::lessons::catalog;
use crate::lessons::data::Lesson;

#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    /// The answers are hidden, because they would give the question away.
    Question,
    /// Outside presenter mode, this shows the task too.
    Answer,
    Task,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Back,
    Forward,
}

/// What a step back or forward does.
#[derive(Clone, Copy)]
pub enum Move {
    /// Puts the lesson's own manifest back, since the words of each step are about that.
    Restart(Step),
    /// Leaves the text as it is.
    Advance(Step),
    MakeChange,
    Open(&'static Lesson),
}

#[derive(Clone, Copy, PartialEq)]
pub struct OpenLesson {
    pub lesson: &'static Lesson,
    pub step: Step,
    /// An index into the lesson's choices. A presenter may show the answer without one.
    pub guess: Option<usize>,
    pub is_task_done: bool,
}

impl OpenLesson {
    pub fn new(lesson: &'static Lesson) -> Self {
        let step = if lesson.is_myth() { Step::Answer } else { Step::Question };
        Self { lesson, step, guess: None, is_task_done: false }
    }

    /// `None` at either end of the list.
    pub fn next_move(&self, direction: Direction) -> Option<Move> {
        let is_quiz = !self.lesson.is_myth();
        Some(match (direction, self.step) {
            (Direction::Forward, Step::Question) => Move::Advance(Step::Answer),
            (Direction::Forward, Step::Answer) if is_quiz && self.lesson.change.is_some() => Move::Advance(Step::Task),
            (Direction::Forward, Step::Task) if !self.is_task_done => Move::MakeChange,
            (Direction::Forward, _) => Move::Open(catalog::position(self.lesson)?.next?),
            (Direction::Back, Step::Task) if self.is_task_done => Move::Restart(Step::Task),
            (Direction::Back, Step::Task) => Move::Restart(Step::Answer),
            (Direction::Back, Step::Answer) if is_quiz => Move::Restart(Step::Question),
            (Direction::Back, _) => Move::Open(catalog::position(self.lesson)?.previous?),
        })
    }
}
