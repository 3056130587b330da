/** A constructed sheet, which a Content Security Policy allows where it forbids a style element. */
export declare function styleSheet(): CSSStyleSheet;
