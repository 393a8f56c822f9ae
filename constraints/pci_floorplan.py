"""Keeps the logic behind PCI's control pins beside them. nextpnr-ice40 runs it before placing.

Its placer takes no pin constraints, and would draw these cells towards the monitor.
"""

from typing import Any

# The inputs that pass through gates before a register.
PINS = ["pci_frame_n", "pci_irdy_n", "pci_par", "pci_rst_n"]
PINS += [f"pci_cbe_n[{bit}]" for bit in range(4)]
# In tiles, each way from the pad of IRDY#.
REACH = 4
LAST_TILE = 33

context = globals()["ctx"]


def keep_near(net: Any) -> None:
    """Holds the gates that a net leads through, and the registers at their ends."""
    for user in net.users:
        cell = user.cell
        if cell.type == "SB_GB":
            keep_near(cell.ports["GLOBAL_BUFFER_OUTPUT"].net)
        elif cell.type == "ICESTORM_LC":
            context.constrainCellToRegion(cell.name, "pci")
            if not int(cell.params["DFF_ENABLE"], 2):
                keep_near(cell.ports["O"].net)


pads = {
    name.removesuffix("$sb_io"): cell
    for name, cell in context.cells
    if cell.type == "SB_IO"
}
# A job may put another design on this board.
if all(pin in pads for pin in PINS):
    middle = context.getBelLocation(pads["pci_irdy_n"].attrs["BEL"])
    context.createRectangularRegion(
        "pci",
        max(middle.x - REACH, 0),
        max(middle.y - REACH, 0),
        min(middle.x + REACH, LAST_TILE),
        min(middle.y + REACH, LAST_TILE),
    )
    for pin in PINS:
        keep_near(pads[pin].ports["D_IN_0"].net)
