# Stands in for a timing tool: tclsh tools.tcl TOOL FILE, beside registers.txt and ports.txt.
# Prints each constraint with the registers that its patterns name. One that names none is an error.

lassign $argv tool file
proc words {name} {
    set channel [open $name]
    return [read $channel]
}

# Each cell as the tool would name it, and its register.
set cells {}
foreach {register width} [words registers.txt] {
    set index [expr {$width > 1 ? {[0]} : {}}]
    switch $tool {
        vivado { set cell ${register}_reg$index }
        quartus { set cell [string map {/ |} u_soc/u_top/$register]$index }
        synopsys { set cell u_soc/u_top/${register}_reg$index }
    }
    dict set cells $cell $register
}

proc matching {pattern} {
    dict values [dict filter $::cells key [string map {[ \\[ ] \\]} $pattern]]
}
proc find {args} {
    set found {}
    foreach pattern [lindex $args end] {
        if {[matching $pattern] eq ""} { error "no register is $pattern" }
        lappend found {*}[matching $pattern]
    }
    return $found
}
# Quartus is asked for four spellings of each name.
proc find_any {args} {
    set found {}
    foreach {a b c d} [lindex $args end] {
        set some [concat [matching $a] [matching $b] [matching $c] [matching $d]]
        if {$some eq ""} { error "no register is $a" }
        lappend found {*}$some
    }
    return $found
}
proc pins {args} {
    set patterns [lindex $args end]
    switch $::tool {
        vivado { find [string map {/CLR {}} $patterns] }
        quartus { find [string map {|clrn {}} $patterns] }
        synopsys {
            if {$patterns ni [lmap port [words ports.txt] {string cat u_soc/u_top/ $port}]} {
                error "no pin is $patterns"
            }
            find [list [file dirname $patterns]/*]
        }
    }
}
proc ports {names} {
    foreach name $names {
        if {$name ni [words ports.txt]} { error "no port is $name" }
    }
    return $names
}
proc report {command args} {
    set ends {-from {} -to {} -through {}}
    foreach key [dict keys $ends] {
        set at [lsearch -exact $args $key]
        if {$at >= 0} { dict set ends $key [lindex $args $at+1] }
    }
    if {"-hold" in $args} { append command _hold }
    puts "$command;[dict get $ends -from];[concat [dict get $ends -to] [dict get $ends -through]]"
}
proc last {args} { lindex $args end }
proc period {args} { return 4.0 }

interp create reader
interp alias reader get_pins {} pins
set commands {set_max_delay set_false_path}
switch $tool {
    vivado {
        lappend commands set_bus_skew
        foreach {name ours} {get_cells find get_ports ports get_clocks last get_property period} {
            interp alias reader $name {} $ours
        }
        # XDC is Tcl without its control flow.
        foreach name {if for foreach while proc} { interp hide reader $name }
    }
    quartus {
        lappend commands set_min_delay set_net_delay set_max_skew
        interp alias reader get_keepers {} find_any
        interp alias reader get_collection_size {} llength
        reader eval {set ::TimeQuestInfo(nameofexecutable) quartus_sta}
    }
    synopsys {
        interp alias reader get_cells {} find
        reader eval {set ::top_period 4.0}
    }
}
foreach command $commands { interp alias reader $command {} report $command }
reader eval {set ::top_instance u_soc/u_top}
reader eval [list source $file]
