"""From a figure's description to marks on a `Canvas`: `layout` places everything, and `page` draws it."""
