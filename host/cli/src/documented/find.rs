//! Finds the calls of `hsc` in a page, a script or a source file.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

/// Programs that start the one which follows their own options.
const WRAPPERS: [&str; 8] = ["mpirun", "mpiexec", "srun", "sudo", "env", "time", "timeout", "exec"];

pub struct Call {
    /// What follows `hsc`.
    pub words: Vec<String>,
    /// It stands in a sentence, which may name a command without its arguments.
    pub is_inline: bool,
}

pub fn in_page(text: &str) -> Vec<Call> {
    let (mut calls, mut block) = (Vec::new(), None::<String>);
    for event in Parser::new(text) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => block = Some(String::new()),
            Event::Text(text) => block.iter_mut().for_each(|block| block.push_str(&text)),
            Event::End(TagEnd::CodeBlock) => {
                calls.extend(in_script(&block.take().unwrap_or_default()));
            }
            // A table escapes its bars.
            Event::Code(code) => calls.extend(in_line(&code.replace("\\|", "|"), true)),
            _ => {}
        }
    }
    calls
}

/// Lines of shell, and what any comment has between backticks.
pub fn in_script(text: &str) -> Vec<Call> {
    let mut lines: Vec<String> = Vec::new();
    for line in text.replace("\\\n", " ").lines() {
        match lines.last_mut() {
            // A synopsis goes on in brackets, and needs no backslash.
            Some(last) if line.trim_start().starts_with("[-") => *last += &format!(" {line}"),
            _ => lines.push(line.to_owned()),
        }
    }
    let quoted = lines.iter().flat_map(|line| line.split('`').skip(1).step_by(2));
    let whole = lines.iter().flat_map(|line| in_line(line, false));
    whole.chain(quoted.flat_map(|code| in_line(code, true))).collect()
}

fn in_line(line: &str, is_inline: bool) -> Vec<Call> {
    let mut line = line.replace("|hsc ", " | hsc ").replace("; ", " ; ");
    if line.contains("$(hsc ") {
        line = line.replace("$(", " ; ").replace(')', " ; ");
    }
    // A call with an odd quote must not escape the check.
    let words =
        shlex::split(&line).unwrap_or_else(|| line.split_whitespace().map(Into::into).collect());
    let mut depth = 0;
    let ends_command = |word: &String| {
        depth += word.matches('[').count() as isize - word.matches(']').count() as isize;
        let is_redirection = word.trim_start_matches(['2', '&']).starts_with(['<', '>']);
        depth == 0 && (is_redirection || ["|", "||", "&", "&&", ";"].contains(&word.as_str()))
    };
    let calls = words.split(ends_command).filter_map(arguments);
    calls.map(|words| Call { words: words.to_vec(), is_inline }).collect()
}

/// What a command passes to `hsc`, if it runs that.
fn arguments(words: &[String]) -> Option<&[String]> {
    let is_hsc =
        |word: &String| ["hsc", "$hsc", "$HSC"].contains(&word.rsplit('/').next().unwrap());
    let is_preamble = |word: &String| ["$", "if", "do"].contains(&&**word) || word.contains('=');
    let words = &words[words.iter().position(|word| !is_preamble(word))?..];
    let start = match words {
        [cargo, run, ..] if cargo == "cargo" && run == "run" => {
            let is_example = words.iter().any(|word| word == "--example");
            words.iter().position(|word| word == "--" && !is_example)?
        }
        [first, ..] if WRAPPERS.contains(&first.as_str()) => words.iter().position(is_hsc)?,
        _ => is_hsc(&words[0]).then_some(0)?,
    };
    Some(&words[start + 1..]).filter(|rest| !rest.is_empty())
}
