// Written by scripts/release_api.py.
const _: () = { use hsc_hdl_derive::Settle as _; };
const _: () = { use hsc_hdl_derive::SettlePorts as _; };
