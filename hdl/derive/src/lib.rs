//! Derives hsc-hdl's `Settle` trait, which says there what it is for. Of no use elsewhere.

use proc_macro::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, Expr, ExprLit, Field, Ident, ItemStruct, Lit, parse_macro_input};

/// For a struct that derives `LogicBlock`.
#[proc_macro_derive(Settle)]
pub fn block(input: TokenStream) -> TokenStream {
    let item = parse_macro_input!(input as ItemStruct);
    let (fields, name) = (fields(&item), item.ident.to_string());
    let document = document(&item, quote!(note_type));
    let methods = quote! {
        #document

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
    let document = document(&item, quote!(note_field));
    let methods = quote! {
        #document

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
fn circuit(item: &ItemStruct) -> impl Iterator<Item = (&Ident, &Field)> {
    let named = item.fields.iter().filter_map(|field| Some((field.ident.as_ref()?, field)));
    named.filter(|(name, _)| !name.to_string().starts_with('_'))
}

fn fields(item: &ItemStruct) -> Vec<&Ident> {
    circuit(item).map(|(name, _)| name).collect()
}

/// `note_own` is the method of `Docs` that takes the struct's own comment.
fn document(item: &ItemStruct, note_own: impl ToTokens) -> impl ToTokens {
    let own = comment(&item.attrs).map(|text| quote!(docs.#note_own(self, #text);));
    let fields = circuit(item).map(|(name, field)| {
        let note = comment(&field.attrs).map(|text| quote!(docs.note_field(&self.#name, #text);));
        quote!(#note crate::Settle::document(&self.#name, docs);)
    });
    quote!(fn document(&self, docs: &mut crate::Docs) { #own #(#fields)* })
}

fn comment(attributes: &[Attribute]) -> Option<String> {
    let docs = attributes.iter().filter(|attribute| attribute.path().is_ident("doc"));
    let lines = docs.filter_map(|doc| match &doc.meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => Some(line.value().trim().to_owned()),
        _ => None,
    });
    lines.reduce(|text, line| format!("{text}\n{line}"))
}

fn implement(item: &ItemStruct, methods: impl ToTokens) -> TokenStream {
    let name = &item.ident;
    let (parameters, arguments, bounds) = item.generics.split_for_impl();
    quote!(impl #parameters crate::Settle for #name #arguments #bounds { #methods }).into()
}
