"""The class: who is in which room, and by which links, codes and accounts they get in."""
