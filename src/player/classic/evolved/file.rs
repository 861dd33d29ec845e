//! A genome as a file that people can read and edit: a heading, and an expression in prefix form.

use std::fmt;
use std::io::Read;
use std::path::Path;

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_till};
use nom::character::complete::{char, multispace1};
use nom::multi::many0_count;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::{Feature, Genome, Operator};
use crate::util::edited;

const FORMAT: &str = "outflank-genome";
const VERSION: &str = "1";
/// The limits on a file's size and nesting are far above what evolution produces. They keep a wrong
/// file from filling the memory or the stack.
const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_NESTING: usize = 100;
/// A longer operation is written with a line for each operand.
const LINE_WIDTH: usize = 80;
/// An error quotes no more of a word than this.
const QUOTED_CHARACTERS: usize = 40;

/// Why a genome file was refused.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct GenomeError(#[from] Cause);

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("not an outflank genome: it does not begin with `{FORMAT}`")]
    Foreign,
    #[error("longer than the limit of {MAX_FILE_BYTES} bytes")]
    TooLong,
    #[error("line {line}: expected {expected}, found {found}")]
    Syntax { line: usize, expected: &'static str, found: String },
}

impl Genome {
    /// As much of a file as [`Genome::from_bytes`] needs to see.
    pub fn read(path: &Path) -> std::io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        std::fs::File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Genome, GenomeError> {
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(Cause::TooLong.into());
        }
        Genome::from_text(&edited::decode(bytes))
    }

    pub fn from_text(text: &str) -> Result<Genome, GenomeError> {
        let text = edited::plain(text);
        let mut tokens = Tokens { text: &text, rest: &text };
        tokens.expect(FORMAT, FORMAT).map_err(|_| Cause::Foreign)?;
        tokens.expect(VERSION, "a format version that this release knows")?;
        let genome = tokens.expression(0)?;
        tokens.expect("", "the end of the file")?;
        Ok(genome)
    }

    /// The whole file, with a remark of one line at its top.
    pub fn to_text(&self, remark: &str) -> String {
        format!("# {remark}\n{FORMAT} {VERSION}\n{}\n", self.laid_out(0))
    }

    fn laid_out(&self, indent: usize) -> String {
        let one_line = self.to_string();
        match self {
            Genome::Operation(operator, operands) if indent + one_line.len() > LINE_WIDTH => {
                let indent = indent + "( ".len() + operator.name().len();
                let [left, right] = operands.each_ref().map(|operand| operand.laid_out(indent));
                format!("({} {left}\n{:indent$}{right})", operator.name(), "")
            }
            _ => one_line,
        }
    }
}

impl fmt::Display for Genome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Genome::Constant(number) => number.fmt(formatter),
            Genome::Feature(feature) => feature.name().fmt(formatter),
            Genome::Operation(operator, operands) => {
                write!(formatter, "({} {} {})", operator.name(), operands[0], operands[1])
            }
        }
    }
}

/// A bracket or a word, after any blanks and comments.
fn token(input: &str) -> IResult<&str, &str, ()> {
    let comment = preceded(char('#'), take_till(|character| character == '\n'));
    let blanks = many0_count(alt((multispace1, comment)));
    preceded(blanks, alt((tag("("), tag(")"), is_not("()# \t\n")))).parse(input)
}

struct Tokens<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Tokens<'a> {
    /// The next token, which is empty at the end of the text.
    fn take(&mut self) -> &'a str {
        let Ok((rest, token)) = token(self.rest) else { return "" };
        self.rest = rest;
        token
    }

    fn expect(&mut self, wanted: &str, expected: &'static str) -> Result<(), GenomeError> {
        let token = self.take();
        if token == wanted { Ok(()) } else { Err(self.fault(expected, token)) }
    }

    fn expression(&mut self, nesting: usize) -> Result<Genome, GenomeError> {
        match self.take() {
            "(" if nesting == MAX_NESTING => Err(self.fault("less deeply nested brackets", "(")),
            "(" => self.operation(nesting + 1),
            word => {
                let feature = Feature::all().find(|feature| feature.name() == word);
                let leaf = feature.map(Genome::Feature).or(word.parse().ok().map(Genome::Constant));
                leaf.ok_or_else(|| self.fault("a feature, a whole number of 32 bits or `(`", word))
            }
        }
    }

    fn operation(&mut self, nesting: usize) -> Result<Genome, GenomeError> {
        let name = self.take();
        let operator = Operator::ALL.into_iter().find(|operator| operator.name() == name);
        let operator = operator.ok_or_else(|| self.fault("one of + - * min max", name))?;
        let operands = [self.expression(nesting)?, self.expression(nesting)?];
        self.expect(")", "`)` after two operands")?;
        Ok(Genome::Operation(operator, Box::new(operands)))
    }

    fn fault(&self, expected: &'static str, token: &str) -> GenomeError {
        let line = self.text[..self.text.len() - self.rest.len()].matches('\n').count() + 1;
        let quoted: String = token.chars().take(QUOTED_CHARACTERS).collect();
        let found = match token {
            "" => "the end of the file".to_owned(),
            _ => format!("`{}`", quoted.escape_debug()),
        };
        Cause::Syntax { line, expected, found }.into()
    }
}

#[cfg(test)]
mod tests {
    use super::super::Counts;
    use super::*;
    use crate::board::Position;
    use crate::board::kernel::Portable;

    const SAMPLE: &str = "# remark\noutflank-genome 1\n(- (* -3 my_corners) # why\n their_edges)";

    #[test]
    fn a_genome_reads_the_same_however_it_was_saved() {
        let marked = format!("\u{feff}{SAMPLE}\n#");
        for saved in [marked, SAMPLE.replace('\n', "\r\n"), SAMPLE.replace('\n', "\r")] {
            let genome = Genome::from_text(&saved).unwrap();
            assert_eq!(genome.to_string(), "(- (* -3 my_corners) their_edges)");
            assert_eq!((genome.size(), genome.depth()), (5, 2));
        }
    }

    #[test]
    fn a_genome_of_format_version_1_still_opens() {
        let genome = Genome::read(Path::new("tests/fixtures/version1.genome")).unwrap();
        let genome = Genome::from_bytes(&genome).unwrap();
        // After f5, Black leads by 4 discs to 1 and each side has 3 moves.
        let after_f5 = Position::START.play("f5".parse().unwrap()).unwrap().board();
        let value = genome.value(&Counts::after_move(Portable, after_f5));
        assert_eq!((genome.size(), value), (31, -3 + (1 - 4)));
    }

    #[test]
    fn faults_are_named_with_their_line() {
        let bottomless = "(+ 1 ".repeat(100_000);
        for (from, to, expected) in [
            ("outflank-genome", "genome", "not an outflank genome"),
            ("genome 1", "genome 2", "line 2: expected a format version"),
            ("my_corners", "my_corner", "line 3: expected a feature"),
            ("-3", "3000000000", "found `3000000000`"),
            ("*", "/", "line 3: expected one of + - * min max, found `/`"),
            ("edges)", "edges 1)", "line 4: expected `)` after two operands, found `1`"),
            ("edges)", "edges", "found the end of the file"),
            ("edges)", "edges))", "line 4: expected the end of the file, found `)`"),
            ("-3", &bottomless, "line 3: expected less deeply nested"),
        ] {
            let error = Genome::from_text(&SAMPLE.replace(from, to)).unwrap_err();
            assert!(error.to_string().contains(expected), "{error}");
        }
    }
}
