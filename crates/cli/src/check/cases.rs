//! The kernels in `kernels.hip`, and what the plugin must do to each.

pub const SOURCE: &str = include_str!("kernels.hip");

pub struct Case {
    pub kernel: &'static str,
    /// What it tries, for a message.
    pub subject: &'static str,
    /// The plugin must give one of these remarks, and leave no scratch. Empty if it need do nothing.
    pub remarks: &'static [&'static str],
}

const fn case(kernel: &'static str, subject: &'static str, remarks: &'static [&str]) -> Case {
    Case { kernel, subject, remarks }
}

pub const CASES: [Case; 8] = [
    case("in_registers", "an array for registers", &["Registers"]),
    case("in_lds", "an array for LDS", &["Lds"]),
    case("in_constant", "a table for constant memory", &["Constant"]),
    case("across_call", "an array that is passed to a call", &["ByValue", "Inlined", "Lds"]),
    case("uniform_read", "a wave read of a uniform value", &["UniformValue"]),
    case("meets_pointer", "an array whose address meets another pointer", &[]),
    case("meets_null", "an array whose address meets null", &["Registers"]),
    case("has_assembly", "an array beside inline assembly", &["Lds"]),
];

/// The kernel whose wave read must stay.
pub const DIVERGENT_READ: &str = "divergent_read";
