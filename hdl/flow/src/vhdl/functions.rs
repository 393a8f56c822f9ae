//! The functions that an architecture declares for its own expressions.

use crate::page::Page;

/// The functions that expressions may call, each with its declaration.
const HELPERS: [(&str, &str); 2] = [
    (
        "to_std_logic",
        "function to_std_logic(condition_holds : boolean) return std_logic is
begin
    if condition_holds then
        return '1';
    end if;
    return '0';
end function;",
    ),
    (
        "to_distance",
        "function to_distance(shift_distance : unsigned) return natural is
begin
    if shift_distance > 65535 then
        return 65535;
    end if;
    return to_integer(resize(shift_distance, 16));
end function;",
    ),
];

/// VHDL-93 has no unary `and`, `or` or `xor`.
fn reduction(operator: &str, start: char) -> (String, String) {
    let declaration = format!(
        "function {operator}_reduce(reduced_bits : std_logic_vector) return std_logic is
    variable reduced_so_far : std_logic;
begin
    reduced_so_far := '{start}';
    for reduced_bit in reduced_bits'range loop
        reduced_so_far := reduced_so_far {operator} reduced_bits(reduced_bit);
    end loop;
    return reduced_so_far;
end function;"
    );
    (format!("{operator}_reduce"), declaration)
}

/// Declares those that `statements` call.
pub fn declare(page: &mut Page, statements: &str) {
    let helpers = HELPERS.map(|(name, declaration)| (name.to_owned(), declaration.to_owned()));
    let reductions = [reduction("and", '1'), reduction("or", '0'), reduction("xor", '0')];
    for (name, declaration) in helpers.into_iter().chain(reductions) {
        if statements.contains(&format!("{name}(")) {
            page.gap();
            declaration.lines().for_each(|line| page.line(line));
        }
    }
}
