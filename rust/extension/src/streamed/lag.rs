//! Feedback describes a frame that is a few frames old. This tells when that matters.

/// The answer that is under way was asked for before the change, and the next one after it.
const ANSWERS_TO_SEE_A_CHANGE: u8 = 2;

#[derive(Default)]
pub struct Lag {
    /// Answers that must still come until one has seen the latest change.
    until_current: u8,
    /// The same for the latest change that did not merely continue a motion.
    until_informed: u8,
}

impl Lag {
    pub fn frame(&mut self, has_answer: bool, has_changed: bool, is_cut: bool) {
        let is_news = is_cut || (has_changed && self.is_current());
        for (owed, is_renewed) in
            [(&mut self.until_current, has_changed), (&mut self.until_informed, is_news)]
        {
            *owed = if is_renewed { ANSWERS_TO_SEE_A_CHANGE } else { owed.saturating_sub(has_answer.into()) };
        }
    }

    pub fn is_current(&self) -> bool {
        self.until_current == 0
    }

    /// Whether the latest answer may miss much. `has_changed` is for what no frame has drawn yet.
    pub fn hides_news(&self, has_changed: bool) -> bool {
        self.until_informed > 0 || (has_changed && self.is_current())
    }
}
