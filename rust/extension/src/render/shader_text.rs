//! Takes a user's shader apart, so that Strata can add to its functions.

use regex_lite::Regex;

pub fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the patterns are fixed")
}

/// A preprocessed shader, split around the body of one function.
pub struct SplitShader {
    pub before: String,
    pub body: String,
    pub after: String,
}

impl SplitShader {
    /// Drops the comments, and the function's head and braces. Without that function, all is `before`.
    pub fn around(function: &str, code: &str) -> Self {
        let code = regex(r#"(?s)("(?:[^"\\]|\\.)*")|//[^\n]*|/\*.*?\*/"#).replace_all(code, "$1");
        let Some(head) = regex(&format!(r"\bvoid\s+{function}\s*\(\s*\)\s*\{{")).find(&code) else {
            return Self { before: code.into(), body: String::new(), after: String::new() };
        };
        let (rest, mut depth) = (&code[head.end()..], 1);
        let closes = |character| {
            depth += i32::from(character == '{') - i32::from(character == '}');
            depth == 0
        };
        let (body, after) = rest.split_once(closes).unwrap_or((rest, ""));
        Self { before: code[..head.start()].into(), body: body.into(), after: after.into() }
    }

    /// `words` are alternatives of a regular expression.
    pub fn mentions(&self, words: &str) -> bool {
        let pattern = regex(&format!(r"\b(?:{words})\b"));
        [&self.before, &self.body, &self.after].iter().any(|part| pattern.is_match(part))
    }
}
