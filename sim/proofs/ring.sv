// The ring never overwrites an unread record.
//
// The block is taken from a whole monitor's export, and all its inputs are free: any records, and
// any writes from the host. One record is followed, and which is left open.
//
// Defines: DEPTH records, I id bits, A address bits.

module proof (
    input clock, reset, records_valid, records_record_is_static,
    input [15:0] records_record_count,
    input [1:0] records_record_reason, records_record_key_kind,
    input [`I-1:0] records_record_key_src, records_record_key_dst,
    input [`A-1:0] records_record_key_base,
    input access_read, access_write, access_keyed, request_read, request_write,
    input [14:0] access_address, request_address,
    input [31:0] access_data, access_mask, request_write_data,
    input [3:0] request_byte_enable,
    input follow
);
    localparam DEPTH = `DEPTH, RING_READ = 'h24 / 4;
    wire records_ready;
    top_ring dut (.*, .filled(), .value(), .read_data());
    `include "probes.vh"

    // ---- The watcher ----

    wire [2*`I+`A+20:0] record = {records_record_key_base, records_record_key_kind,
        records_record_key_dst, records_record_key_src, records_record_is_static,
        records_record_reason, records_record_count};
    wire taken = records_valid && records_ready;

    // The host frees records by naming one that lies between the two pointers.
    reg [15:0] written = 0, freed = 0, number = 0;
    wire [15:0] unread = written - freed, freeing = access_data[31:16] - freed;
    wire [15:0] place = number - freed;
    wire frees = access_keyed && access_address == RING_READ && freeing <= unread;

    reg following = 0;
    reg [2*`I+`A+20:0] followed = 0;
    always @(posedge clock) begin
        if (taken) written <= written + 16'd1;
        if (frees) freed <= access_data[31:16];
        if (frees && place < freeing) following <= 0;
        if (!following && follow && taken) {following, number, followed} <= {1'b1, written, record};
        if (reset) {written, freed, following} <= 0;
    end

    // ---- The claims ----

    wire holds_pointers = dut.u_pointers.write_pointer == written
        && dut.u_pointers.read_pointer == freed;
    wire holds_never_overfull = unread <= DEPTH && (unread < DEPTH || !records_ready);
    wire holds_followed_is_unread = !following || place < unread;
    wire holds_unread_records_stay = !following || dut.ram[number % DEPTH] == followed;

    // ---- Covers ----

    wire meets_a_full_ring = following && unread == DEPTH && records_valid;
    wire meets_wrapped_pointers = following && written < freed && taken;
    wire reaches_a_freed_record = freed == 2 && following;
endmodule
