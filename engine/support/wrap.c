#include "support/wrap.h"

#include "support/utf8.h"

bool pz_wrap_line(pz_span *text, size_t width, pz_span *line)
{
    size_t length = 0, last_space = 0;
    while (length < text->length && text->text[length] != '\n') {
        size_t size = pz_utf8_skip(text->text + length, text->length - length);
        last_space = text->text[length] == ' ' ? length : last_space;
        if (length > 0 && length + size > width) {
            length = last_space ? last_space : length;
            break;
        }
        length += size;
    }
    *line = (pz_span){ text->text, length };
    size_t taken = length + (length < text->length &&
                             (text->text[length] == '\n' || text->text[length] == ' '));
    *text = (pz_span){ text->text + taken, text->length - taken };
    return taken > 0;
}
