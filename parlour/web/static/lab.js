// An address holds only the choices that were made.
document.getElementById("choices")?.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (value === "") formData.delete(name);
});

// The cursor goes to the place of a query's error. The server counts in code points.
const faulty = document.querySelector("textarea[data-place]");
if (faulty) {
  const place = [...faulty.value].slice(0, faulty.dataset.place).join("").length;
  faulty.focus();
  faulty.setSelectionRange(place, place);
}
