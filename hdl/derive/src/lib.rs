//! Derives hsc-hdl's `Settle` trait, which says there what it is for. Of no use elsewhere.

use proc_macro::TokenStream;
use quote::{ToTokens, quote};
use syn::{Ident, ItemStruct, parse_macro_input};

/// For a struct that derives `LogicBlock`.
#[proc_macro_derive(Settle)]
pub fn block(input: TokenStream) -> TokenStream {
    let item = parse_macro_input!(input as ItemStruct);
    let (fields, name) = (fields(&item), item.ident.to_string());
    let methods = quote! {
        fn settle(&mut self) -> bool {
            if !(#(crate::Settle::take_inputs(&mut self.#fields))|*) {
                return false;
            }
            crate::settle::until_quiet(#name, || {
                self.update();
                #(crate::Settle::settle(&mut self.#fields))|*
            });
            #(crate::Settle::give_outputs(&mut self.#fields))|*
        }
    };
    implement(&item, methods)
}

/// For a struct that derives `LogicInterface`. It also lists every field as a port.
#[proc_macro_derive(SettlePorts)]
pub fn interface(input: TokenStream) -> TokenStream {
    let item = parse_macro_input!(input as ItemStruct);
    let fields = fields(&item);
    let methods = quote! {
        fn take_inputs(&mut self) -> bool {
            #(crate::Settle::take_inputs(&mut self.#fields))|*
        }

        fn give_outputs(&mut self) -> bool {
            #(crate::Settle::give_outputs(&mut self.#fields))|*
        }
    };
    let (name, widths) = (&item.ident, item.generics.const_params().map(|width| &width.ident));
    let widths = item.generics.lt_token.map(|_| quote!(<#(#widths),*>));
    let ports: TokenStream = quote!(crate::ports!(#name #widths { #(#fields),* });).into();
    [implement(&item, methods), ports].into_iter().collect()
}

/// As in RustHDL, a field whose name starts with `_` is no part of the circuit.
fn fields(item: &ItemStruct) -> Vec<&Ident> {
    let names = item.fields.iter().filter_map(|field| field.ident.as_ref());
    names.filter(|name| !name.to_string().starts_with('_')).collect()
}

fn implement(item: &ItemStruct, methods: impl ToTokens) -> TokenStream {
    let name = &item.ident;
    let (parameters, arguments, bounds) = item.generics.split_for_impl();
    quote!(impl #parameters crate::Settle for #name #arguments #bounds { #methods }).into()
}
